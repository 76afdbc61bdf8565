// Tests timing from the kernel call to the stored result, on the scripted worker's fake clock.

#include <sstream>

#include "tests/support/fake_clock.h"
#include "tests/support/gates.h"

namespace pixbench::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::SizeIs;

/// A sample's time includes one reading of the clock as well as the calls.
auto is_exactly(double seconds, int calls = 1) {
  return DoubleNear(seconds + fake_tick_s / calls, 1e-14);
}

class Timing : public GateTest {
 protected:
  [[nodiscard]] nlohmann::json run(const std::string& variants, const std::string& flags = "",
                                   const std::string& settings = "") const {
    make_build("build", variants, settings);
    const Finished finished = shell("pixbench run invert/test --worker build --threads 1 " + flags);
    EXPECT_EQ(finished.status, 0) << finished.out << finished.err;
    return result_of(results(), "invert/test/a");
  }

  /// Returns the name of the variant that made each call, and expects that each ran alone.
  [[nodiscard]] std::string logged_calls() const {
    std::istringstream log(read("calls"));
    std::string names;
    int others = 0;
    for (std::string name; log >> name >> others; names += name)
      EXPECT_EQ(others, 0) << "other workers were not paused during call " << names.size();
    return names;
  }

  static std::vector<double> samples_of(const nlohmann::json& result) {
    return result["samples_s"];
  }
};

TEST_F(Timing, TakesTwentySamplesOfTheKernelAndNothingElse) {
  const nlohmann::json result = run("a=clock:1e-3");
  EXPECT_THAT(samples_of(result), AllOf(SizeIs(20), Each(is_exactly(1e-3))));
  EXPECT_EQ(result["batch"], 1);
  EXPECT_EQ(result["call_check"], "full");
}

TEST_F(Timing, ReportsTheShortestSampleAsTheBest) {
  const nlohmann::json result = run("a=clock:5e-3,5e-3,5e-3,3e-3,5e-3,5e-3,5e-3");
  EXPECT_THAT(result["best_s"].get<double>(), is_exactly(3e-3));
  EXPECT_THAT(result["median_s"].get<double>(), is_exactly(5e-3));
}

TEST_F(Timing, InterleavesWarmedBlocksWhileTheOtherWorkersArePaused) {
  (void)run("a=clock:1e-3 b=clock:3e-3", "", "CALL_LOG=calls");
  // Each variant is first called once to check it. Each sample block then has 2 ms of warm-up and
  // five samples.
  const std::string blocks = std::string(2 + 5, 'a') + std::string(1 + 5, 'b');
  EXPECT_EQ(logged_calls(), "ab" + blocks + blocks + blocks + blocks);
}

TEST_F(Timing, BatchesShortCallsAndReportsTheTimeOfOne) {
  const nlohmann::json result = run("a=clock:4e-6");
  EXPECT_EQ(result["batch"], 50);
  EXPECT_EQ(result["call_check"], "places");
  EXPECT_THAT(samples_of(result), AllOf(SizeIs(20), Each(is_exactly(4e-6))));
}

TEST_F(Timing, TimesCallsUnderAMicrosecondTogetherAndSaysSo) {
  const nlohmann::json result = run("a=clock:5e-7");
  EXPECT_EQ(result["batch"], 400);
  EXPECT_EQ(result["call_check"], "batch");
  EXPECT_THAT(samples_of(result), AllOf(SizeIs(20), Each(is_exactly(5e-7, 400))));
  EXPECT_THAT(read("pixbench-results/report.html"), HasSubstr("each on one input"));
}

TEST_F(Timing, NeverBatchesOnAColdCache) {
  const nlohmann::json result = run("a=clock:4e-6", "--cache cold --samples 2");
  EXPECT_EQ(result["batch"], 1);
  EXPECT_THAT(samples_of(result), AllOf(SizeIs(2), Each(is_exactly(4e-6))));
}

TEST_F(Timing, GivesASlowVariantFewerSamplesAndNoWarmUp) {
  EXPECT_THAT(samples_of(run("a=clock:0.4", "", "CALL_LOG=calls")), SizeIs(7));
  EXPECT_EQ(logged_calls(), std::string(1 + 7, 'a'));
}

TEST_F(Timing, TheGateJudgesByTheBestSampleOfEachBlock) {
  // After the check and the warm-up, each block has two samples, of which the first is the shorter.
  make_build("old", "a=clock:1e-3 b=clock:1e-3");
  make_build("new", "a=clock:1e-3,3e-3 b=clock:2e-3,4e-3,1e-3,3e-3");
  EXPECT_EQ(gate("--threads 1").status, 1);
  EXPECT_EQ(verdicts(), (Verdicts{{"a", "same"}, {"b", "slower"}}));
  const nlohmann::json file = gate_json();
  EXPECT_NEAR(file["verdicts"][0]["ratio"].get<double>(), 1, 1e-9);
  EXPECT_THAT(file["verdicts"][1]["pair_times"][0]["candidate_s"].get<double>(), is_exactly(1e-3));
}

TEST_F(Timing, TheGatePausesOneSideWhileTheOtherRuns) {
  make_build("old", "a=clock:0.3", "CALL_LOG=calls");
  make_build("new", "a=clock:0.3", "CALL_LOG=calls");
  ASSERT_EQ(gate("--threads 1").status, 0);
  // Each side of a pair has a check, two rounds, and a check again.
  EXPECT_THAT(logged_calls(), SizeIs(8 * gate_json()["verdicts"][0]["pairs"].get<std::size_t>()));
}

TEST_F(Timing, AStandaloneWorkerReportsTheSameTimes) {
  make_build("build", "a=clock:1e-3");
  for (const std::string unit : {"", "s"}) {
    const Finished finished = shell(
        "build/bin/* invert/test --threads 1 --benchmark_format=json --benchmark_min_time=0.01" +
        unit);
    ASSERT_EQ(finished.status, 0) << finished.err;
    const auto row = nlohmann::json::parse(finished.out)["benchmarks"][0];
    EXPECT_THAT(row["real_time"].get<double>() / 1e3, is_exactly(1e-3));
    EXPECT_GE(row["iterations"], 10);
  }
}

}  // namespace
}  // namespace pixbench::testing
