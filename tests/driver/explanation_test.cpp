#include "tests/support/profiles.h"

namespace pixbench::testing {
namespace {

class ExplanationTest : public StagesTest {
 protected:
  /// Returns the verdict on a candidate that is much slower.
  nlohmann::json slower(const std::string& base, const std::string& candidate,
                        const std::string& slowed, const std::string& flags = "",
                        const std::string& wrapper = "") {
    make_stages_build("old", base);
    make_stages_build("new", candidate, slowed);
    const std::string worker =
        flags.starts_with("--gbench") ? "/bin/pixbench-worker-scripted " : " ";
    const Finished finished = shell(wrapper + " pixbench gate --threshold 30 --base old" + worker +
                                    "--candidate new" + worker + flags);
    EXPECT_EQ(finished.status, 1) << finished.out << finished.err;
    nlohmann::json verdict = gate_json()["verdicts"].at(0);
    EXPECT_EQ(verdict["verdict"], "slower");
    return verdict;
  }

  static nlohmann::json first_function(const nlohmann::json& verdict) {
    EXPECT_TRUE(verdict.contains("explanation")) << verdict.value("unexplained", "");
    return verdict.at("explanation").at("functions").at(0);
  }

  const std::string plain = "pixbench-worker-stages-plain";
};

TEST_F(ExplanationTest, NamesTheFunctionInEveryReport) {
  const nlohmann::json verdict = slower(plain, plain, "second");
  const nlohmann::json first = first_function(verdict);
  EXPECT_EQ(first["name"], "stages::second_stage");
  EXPECT_GT(first["candidate_s"], 3 * first["base_s"].get<double>());
  EXPECT_THAT(verdict.dump(), Not(HasSubstr("untimed_work")));
  EXPECT_TRUE(verdict["explanation"].value("layout", nlohmann::json()).is_null());
  EXPECT_EQ(shell("pixbench report pixbench-gate/gate.json --out again").status, 0);
  for (const std::string place : {"pixbench-gate/", "again/"}) {
    for (const char* name : {"summary.md", "junit.xml", "report.html"})
      EXPECT_THAT(read(place + name), HasSubstr("stages::second_stage")) << place << name;
  }
}

TEST_F(ExplanationTest, ListsWhatElseDiffers) {
  const nlohmann::json verdict = slower(plain, plain, "faults", "--sampler timer");
  EXPECT_EQ(first_function(verdict)["name"], "stages::allocating_stage");
  EXPECT_THAT(verdict["explanation"]["differences"].dump(),
              AllOf(HasSubstr("page faults a call"), HasSubstr("scratch memory")));
}

TEST_F(ExplanationTest, SuspectsLayoutOnlyIfTheInstructionsAreTheSame) {
  const auto layout = [&](const std::string& build, const std::string& slowed) {
    return slower(plain, "pixbench-worker-stages-" + build, slowed)
        .at("explanation")
        .value("layout", nlohmann::json());
  };
  EXPECT_EQ(layout("moved", "second")["what"], "stages::second_stage");
  EXPECT_THAT(read("pixbench-gate/summary.md"), HasSubstr("layout is the likely cause"));
  EXPECT_TRUE(layout("moved", "sleep").is_null());
  EXPECT_TRUE(layout("changed", "").is_null());
  EXPECT_EQ(first_function(gate_json()["verdicts"][0])["name"], "stages::added_stage");
}

TEST_F(ExplanationTest, MatchesStrippedFunctionsByTheirInstructions) {
  const nlohmann::json verdict =
      slower(plain + "-stripped", "pixbench-worker-stages-moved-stripped", "second");
  const nlohmann::json first = first_function(verdict);
  EXPECT_THAT(first["name"].get<std::string>(), HasSubstr("-stripped+0x"));
  EXPECT_GT(first["base_s"], 0);
  EXPECT_THAT(verdict["explanation"]["notes"].dump(), HasSubstr("addr2line"));
}

TEST_F(ExplanationTest, CoversOnlyTheTimedLoopOfAGoogleBenchmark) {
  for (const std::string flags : {"--gbench", "--gbench --sampler timer"}) {
    const nlohmann::json verdict = slower("stages_benchmark", "stages_benchmark", "second", flags);
    EXPECT_EQ(first_function(verdict)["name"], "stages::second_stage") << flags;
    EXPECT_THAT(verdict.dump(), Not(HasSubstr("untimed_work"))) << flags;
  }
}

TEST_F(ExplanationTest, TheVerdictStandsWithoutOne) {
  const nlohmann::json forbidden = slower(plain, plain, "second", "", "\"$STAGES\"/forbid all");
  EXPECT_THAT(forbidden["unexplained"].get<std::string>(), HasSubstr("forbids profiling"));
  EXPECT_THAT(read("pixbench-gate/summary.md"), HasSubstr("forbids profiling"));
  EXPECT_THAT(
      slower(plain, plain, "second", "--explain-budget 0.1")["unexplained"].get<std::string>(),
      HasSubstr("--explain-budget"));
  const nlohmann::json off = slower(plain, plain, "second", "--no-explain");
  EXPECT_FALSE(off.contains("explanation") || off.contains("unexplained"));
}

}  // namespace
}  // namespace pixbench::testing
