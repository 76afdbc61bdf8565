#include <algorithm>

#include "tests/support/programs.h"

namespace pixbench::testing {
namespace {

class Tune : public ProgramTest {
 protected:
  const std::string tune = "pixbench tune invert/halide/unruly --worker " PIXBENCH_HALIDE_WORKER
                           " --exclude invert/test ";

  [[nodiscard]] nlohmann::json search() const {
    return fitting("pixbench-tune/tune.json", "tune.schema.json");
  }
};

TEST_F(Tune, ATinySeededSearchGivesAConfirmedScheduleAndItsSource) {
  const Finished finished = shell("pixbench tune sobel --size 512x256 --seed 1 --candidates 8");
  ASSERT_EQ(finished.status, 0) << finished.out << finished.err;
  const auto found = search();
  EXPECT_EQ(found["complete"], true);
  EXPECT_EQ(found["candidates"].size(), 8U);
  EXPECT_GT(found["best_s"], 0);
  EXPECT_GT(found["start_s"], 0);
  EXPECT_GE(found["speedup"], 1);
  EXPECT_EQ(fitting("pixbench-tune/schedule.json", "schedule.schema.json"),
            found["candidates"][found["winner"].get<int>()]["schedule"]);
  EXPECT_THAT(read("pixbench-tune/report.html"),
              AllOf(HasSubstr("<svg"), HasSubstr("halide/sliding_rows")));
  EXPECT_EQ(shell("pixbench tune sobel --print pixbench-tune/schedule.json").out,
            read("pixbench-tune/schedule.h"));
  const Finished compiled = shell("c++ -std=c++17 -fsyntax-only -x c++ -I " PIXBENCH_HALIDE_INCLUDE
                                  " pixbench-tune/schedule.h");
  EXPECT_EQ(compiled.status, 0) << compiled.err;
  expect_refused("pixbench tune sobel --size 512x256", "--resume goes on with it");
}

TEST_F(Tune, RecordsBadCandidatesAndGoesOn) {
  const Finished finished = shell("UNRULY=1 " + tune + "--candidates 8 --compile-timeout 8");
  ASSERT_EQ(finished.status, 0) << finished.out << finished.err;
  const auto candidates = search()["candidates"];
  ASSERT_EQ(candidates.size(), 8U);
  int index = 0;
  for (const char* fate :
       {"compile_failed", "compile_timeout", "wrong", "crashed", "cut_off", "wrong"}) {
    EXPECT_EQ(candidates[++index]["fate"], fate);
    EXPECT_NE(candidates[index]["reason"], "");
    EXPECT_TRUE(candidates[index]["estimate_s"].is_null());
  }
  EXPECT_THAT(candidates[index]["reason"].get<std::string>(), HasSubstr("wrong after timing"));
}

TEST_F(Tune, GoesOnAfterCtrlC) {
  write("start.json", R"({"format": 1, "stages": {"inverse": {"compute": "output.y"}}})");
  const std::string command = tune + "--from start.json ";
  EXPECT_EQ(shell("set -m; " + command +
                  "& until grep -qs 'fate.*fate' pixbench-tune/tune.json; do "
                  "kill -0 $! || exit 98; sleep 0.05; done; kill -INT $!; wait $!")
                .status,
            130);
  const auto before = search();
  EXPECT_EQ(before["complete"], false);
  ASSERT_GE(before["candidates"].size(), 2U);
  EXPECT_EQ(before["candidates"][0]["origin"], "from start.json");
  EXPECT_THAT(shell("ls pixbench-tune").out, Not(HasSubstr("compiling")));

  expect_refused(command + "--resume --seed 2", "with seed 1");
  write("other.json", R"({"format": 1, "stages": {}})");
  expect_refused(tune + "--resume --from other.json",
                 "did not start from what other.json now holds");
  const std::size_t wanted = before["candidates"].size() + 2;
  ASSERT_EQ(shell(command + "--resume --candidates " + std::to_string(wanted)).status, 0);
  const auto after = search();
  ASSERT_EQ(after["candidates"].size(), wanted);
  EXPECT_EQ(after["candidates"][1]["at_s"], before["candidates"][1]["at_s"]);
}

TEST_F(Tune, UsesTheGpuTemplatesThroughOpenCl) {
  if (shell("pixbench check sobel/halide-opencl --size 8x8 --type u8").status != 0)
    GTEST_SKIP() << "there is no OpenCL";
  // The full check of a winner is left out: OpenCL would compile for minutes.
  EXPECT_EQ(shell("set -m; pixbench tune sobel/halide-opencl --size 256x128 --cache warm "
                  "--candidates 5 2>log & "
                  "until grep -q Checking log; do kill -0 $! || exit 98; sleep 0.05; done; kill "
                  "-INT $!; wait $!")
                .status,
            130)
      << read("log");
  const auto candidates = search()["candidates"];
  EXPECT_GE(std::count_if(candidates.begin(), candidates.end(),
                          [](const auto& each) { return each["estimate_s"].is_number(); }),
            3);
  for (const auto& candidate : candidates)
    EXPECT_TRUE(candidate["schedule"]["stages"]["dx"].contains("gpu_blocks"));
}

TEST_F(Tune, NamesWhatIsUnknownInAFile) {
  write("bad.json", R"({"format": 1, "stages": {"invers": {}}})");
  expect_refused(tune + "--from bad.json",
                 "bad.json: unknown stage 'invers'; the choices are: input_im, inverse, output");
  write("overruns.json",
        R"({"format": 1, "stages": {"output": {"split": [["x", "x", "xi", 67, "round_up"]]}}})");
  expect_refused(tune + "--from overruns.json", "overruns.json fails the check");
  expect_refused("pixbench tune invert --worker $FAULTY", "has no Halide variant");
}

}  // namespace
}  // namespace pixbench::testing
