#include "tests/support/programs.h"

namespace pixbench::testing {
namespace {

class ScoreCommand : public ProgramTest {
 protected:
  /// Lists cases of 1 and of 4 hundredths of a megapixel on the CPU, and the first on a GPU.
  void list_cases(const std::string& file, const std::string& variant, const std::string& gpu = "",
                  const std::string& size = "100x100") const {
    const auto listed = [](const std::string& name, const std::string& sides) {
      return nlohmann::json{
          {"variant", "invert/test/" + name}, {"type", "u8"}, {"size", sides}, {"group", sides}};
    };
    nlohmann::json list{{"version", 7}};
    list["cpu"] = {listed(variant, size), listed(variant, "200x200")};
    if (!gpu.empty()) list["gpu"].push_back(listed(gpu, size));
    write(file, list.dump());
  }

  static std::string scripted(const std::string& variants, const std::string& flags) {
    return "PIXBENCH_SIMULATED_CLOCK=1 VARIANTS='" + variants +
           "' pixbench score --worker " PIXBENCH_SCRIPTED_WORKER " " + flags;
  }

  [[nodiscard]] nlohmann::json score(const std::string& out = "pixbench-score") const {
    return fitting(out + "/score.json", "score.schema.json");
  }
};

TEST_F(ScoreCommand, IsTheGeometricMeanOfTheRatesAndSaysWhatIsUnsteady) {
  list_cases("cases.json", "a", "g");
  const Finished finished = shell(scripted("a=clock:0.002 g=erratic", "--cases cases.json"));
  ASSERT_EQ(finished.status, 0) << finished.err;
  const nlohmann::json found = score();
  EXPECT_EQ(found["version"], 7);
  for (const char* part : {"one_thread", "all_threads"}) {
    EXPECT_NEAR(found[part]["score"], 10, 1e-3);
    EXPECT_LT(found[part]["interval"][0], 10);
    EXPECT_LT(found[part]["interval"][1], 10.5);
    EXPECT_NEAR(found[part]["groups"]["200x200"]["score"], 20, 1e-3);
  }
  // Every round has a process of its own, and so both of the erratic times appear.
  const nlohmann::json rounds =
      result_of(results("pixbench-score/score.json"), "invert/test/g")["samples_s"];
  EXPECT_THAT(rounds, AllOf(::testing::Contains(0.5e-3), ::testing::Contains(2e-3)));
}

TEST_F(ScoreCommand, AWrongResultMeansNoScore) {
  list_cases("cases.json", "a", "g");
  ASSERT_EQ(shell(scripted("a=clock:0.002 g=0.001", "--cases cases.json")).status, 0);
  const Finished finished = shell(scripted("a=clock:0.002 g=wrong", "--cases cases.json"));
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.out, AllOf(HasSubstr("invert/test/g: wrong"), HasSubstr("no score")));
  EXPECT_EQ(score()["one_thread"], nullptr);
  EXPECT_THAT(read("pixbench-score/score.json"), Not(HasSubstr("best_s")));
}

TEST_F(ScoreCommand, AGpuThatCannotRunCostsOnlyItsOwnScore) {
  list_cases("cases.json", "a", "g");
  const Finished finished = shell(scripted("a=clock:0.002 g=unavailable", "--cases cases.json"));
  EXPECT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(finished.err, HasSubstr("the GPU has no score"));
  EXPECT_EQ(score()["gpu"], nullptr);
  EXPECT_NEAR(score()["all_threads"]["score"], 10, 1e-3);
}

TEST_F(ScoreCommand, OnlyScoresOfTheSameCasesAndKernelsAreCompared) {
  list_cases("cases.json", "a");
  list_cases("other.json", "a", "", "50x50");
  ASSERT_EQ(shell(scripted("a=clock:0.002", "--cases cases.json --out slow") + " && " +
                  scripted("a=clock:0.001", "--cases cases.json --out fast") + " && " +
                  scripted("a=clock:0.001", "--cases other.json --out other"))
                .status,
            0);
  EXPECT_THAT(shell("pixbench compare slow fast").out,
              AllOf(HasSubstr("fast is fastest"), HasSubstr("2.00× (1."), HasSubstr("SCORES")));
  expect_refused("pixbench compare slow other", "different cases");
  expect_refused("pixbench compare x=slow x=other", "different cases");
  nlohmann::json edited = score("fast");
  edited["all_threads"]["kernels"] = "0123";
  write("edited.json", edited.dump());
  expect_refused("pixbench compare slow edited.json", "different kernels");
  list_cases("gpu.json", "a", "g");
  EXPECT_EQ(shell(scripted("a=clock:0.002 g=wrong", "--cases gpu.json --out failed")).status, 1);
  expect_refused("pixbench compare x=failed x=slow y=edited.json", "different kernels");
  EXPECT_THAT(shell("pixbench compare slow failed").out, HasSubstr("failed has no score"));
  // Two scores under one label that disagree give no verdict, however steady each is.
  EXPECT_THAT(shell("pixbench compare x=slow x=fast y=fast").out,
              AllOf(HasSubstr("Neither"), HasSubstr("not fit to quote")));
  EXPECT_THAT(shell("cat $(pixbench report slow --out page)").out, HasSubstr("your own cases"));
  EXPECT_THAT(shell("pixbench history add slow --store s --machine a && "
                    "pixbench history add fast --store s --machine b && pixbench compare s")
                  .out,
              AllOf(HasSubstr("b is fastest"), HasSubstr("SCORES")));
}

TEST_F(ScoreCommand, SustainedLoadGivesACurve) {
  list_cases("cases.json", "a");
  const Finished finished = shell("PIXBENCH_POWERCAP=. " +
                                  scripted("a=clock:0.02", "--cases cases.json --sustain 0.001"));
  ASSERT_EQ(finished.status, 0) << finished.err;
  const nlohmann::json load = score()["sustained"]["all_threads"];
  EXPECT_GE(load["cycles"].size(), 6U);
  EXPECT_NEAR(load["cycles"][0]["score"], 1, 1e-3);
  EXPECT_THAT(finished.out, AllOf(HasSubstr("no slowing"), HasSubstr("No energy")));
}

TEST_F(ScoreCommand, RefusesBadUsage) {
  list_cases("cases.json", "absent");
  write("empty.json", R"({"version": 1, "cpu": []})");
  expect_refused("pixbench score --worker $FAULTY --cases cases.json", "invert/test/absent");
  expect_refused("pixbench score --cases empty.json", "empty.json: cpu lists no case");
  expect_refused("pixbench score --sustain soon", "--sustain");
  list_cases("cases.json", "right");
  expect_refused("pixbench score --worker $FAULTY --cases cases.json --device 0", "no GPU 0");
}

}  // namespace
}  // namespace pixbench::testing
