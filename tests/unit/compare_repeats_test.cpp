#include <cmath>
#include <random>

#include <gmock/gmock.h>

#include "harness/engines/compare/compare_engine.h"
#include "harness/engines/score/sustained_load.h"
#include "reports/compare/outputs.h"
#include "tests/support/made_up_runs.h"

namespace pixbench::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

LabelledRun repeated(const std::string& label, const std::vector<std::vector<double>>& times) {
  std::vector<StoredTimes> files;
  for (const std::vector<double>& own : times) {
    std::vector<Result> results;
    results.reserve(own.size());
    for (const double seconds : own)
      results.push_back(timed("cpu/a", seconds, all_threads, 100 + std::ssize(results)));
    files.push_back({run_with(results)});
  }
  return merge_repeats(label, files);
}

TEST(Repeats, OneCaseGetsWelchsInterval) {
  const double step = std::exp(0.1);
  const std::vector runs{repeated("old", {{2 / step}, {2}, {2 * step}}),
                         repeated("new", {{step}, {1 / step}, {1}})};
  const SpeedUp found = compare_runs(runs).rows.at(0).speed_ups.at(1).value();
  // Student's t for 5.00 degrees of freedom, times the error of two means of three with the
  // allowance.
  const double margin = 2.570089 * std::sqrt(2 * (0.01 / 3 + 0.02 * 0.02));
  EXPECT_NEAR(found.value, 2, 1e-9);
  EXPECT_NEAR(found.interval.value()[0], 2 / std::exp(margin), 1e-5);
  EXPECT_NEAR(found.interval.value()[1], 2 * std::exp(margin), 1e-5);
  EXPECT_THAT(fastest_text(compare_runs(runs)), HasSubstr("2.00× (1.60 to 2.50)"));
}

TEST(Repeats, SeldomCallEqualTimesDifferentAndFindAFifthMore) {
  // NOLINTNEXTLINE(cert-msc32-c,cert-msc51-cpp): the test is to be repeatable.
  std::mt19937 random(7);
  std::normal_distribution normal;
  const auto side = [&](double factor) {
    std::vector<std::vector<double>> times(3);
    for (std::vector<double>& own : times) {
      const double drift = 0.02 * normal(random);
      for (int index = 0; index < 10; ++index)
        own.push_back(factor * std::exp(drift + 0.005 * (1 + index) * normal(random)));
    }
    return repeated("", times);
  };
  int false_cases = 0;
  int false_means = 0;
  int found = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const std::vector runs{side(1), side(1), side(1.2)};
    const RunComparison comparison = compare_runs(runs);
    for (const ComparedRow& row : comparison.rows) {
      false_cases += row.speed_ups[1].value().is_too_close() ? 0 : 1;
      found += row.speed_ups[2].value().interval.value()[1] < 1 ? 1 : 0;
    }
    false_means += comparison.summary[0].means[1].is_too_close() ? 0 : 1;
  }
  EXPECT_LE(false_cases, 2000 / 20);
  EXPECT_LE(false_means, 200 / 15);
  EXPECT_GE(found, 1800);
}

TEST(Repeats, DriftThatAllCasesShareDoesNotAverageOut) {
  const auto all_at = [](double seconds) { return std::vector(50, seconds); };
  const std::vector runs{repeated("a", {all_at(1), all_at(1.3), all_at(1.2)}),
                         repeated("b", {all_at(1.01), all_at(0.9), all_at(1.25)})};
  EXPECT_THAT(fastest_text(compare_runs(runs)), HasSubstr("too close to call"));
}

TEST(Repeats, ACopyIsNoRepeatAndOneSideGivesNoError) {
  const std::vector runs{repeated("once", {{2}, {2}, {2}}), repeated("often", {{1}, {1.1}, {1.2}})};
  const RunComparison found = compare_runs(runs);
  EXPECT_FALSE(found.rows.at(0).speed_ups.at(1).value().interval);
  EXPECT_THAT(error_text(found), HasSubstr("one run of once: no error known"));
  EXPECT_THAT(found.cautions, Contains(HasSubstr("counted once")));
}

TEST(Repeats, AVariantThatWasWrongOnceHasNoTime) {
  Result wrong = timed("cpu/a", 1);
  wrong.outcome = {Status::wrong, "a pixel differs"};
  const LabelledRun merged = merge_repeats(
      "", {{run_with({timed("cpu/a", 2)})}, {run_with({wrong})}, {run_with({timed("cpu/a", 3)})}});
  ASSERT_EQ(merged.run.results.size(), 1U);
  EXPECT_EQ(merged.run.results[0].outcome.status, Status::wrong);
}

TEST(Repeats, ACaseThatRanOnceLeavesTheMeanItsInterval) {
  const std::vector runs{repeated("a", {{2, 2}, {2.1}}), repeated("b", {{1, 1}, {1.1, 1.1}})};
  const RunComparison found = compare_runs(runs);
  EXPECT_TRUE(found.summary.at(0).means.at(1).interval);
  EXPECT_THAT(error_text(found), HasSubstr("For 1 result"));
}

TEST(Prices, DivideTheSpeedUp) {
  std::vector runs{repeated("cheap", {{4}, {4.1}}), repeated("dear", {{2}, {2.05}})};
  runs[0].price = 100;
  runs[1].price = 400;
  const MeanSpeedUp mean = compare_runs(runs).summary.at(0).means.at(1);
  EXPECT_NEAR(mean.for_money.value().value, 0.5, 1e-9);
  EXPECT_NEAR(mean.for_money.value().interval.value()[0], mean.interval.value()[0] / 4, 1e-9);
}

TEST(Settings, AreLinedUpOnOneCpuOrOnRequest) {
  Result narrow = timed("cpu/a", 3, 1);
  narrow.isa_asked = "narrow";
  const std::vector<LabelledRun> given{{"a", run_with({narrow})},
                                       {"b", run_with({timed("cpu/a", 1)})}};
  const auto table = [&](const std::string& other_cpu, Across asked) {
    std::vector<LabelledRun> runs = given;
    runs[1].run.machine.cpu = other_cpu;
    const std::vector<Difference> settings = line_up_settings(runs, asked);
    return comparison_table(compare_runs(runs, settings));
  };
  EXPECT_THAT(table("First CPU", {}), HasSubstr("b over a, all cases: 3.0×"));
  EXPECT_THAT(table("Other CPU", {true, true}), HasSubstr("1 against all"));
  const std::string refusal = table("Other CPU", {});
  EXPECT_THAT(refusal, HasSubstr("--across"));
  EXPECT_EQ(std::count(refusal.begin(), refusal.end(), '\n'), 1);
}

TEST(Processors, OpenClOnTheCpuIsNoOtherMachine) {
  Result on_cpu = timed("opencl/tiles", 1);
  on_cpu.threads.reset();
  on_cpu.device = 0;
  on_cpu.device_name = "pthread";
  on_cpu.device_is_cpu = true;
  const std::vector<LabelledRun> runs{{"host", run_with({on_cpu, timed("cpu/a", 4)})}};
  const RunComparison found = compare_runs(runs);
  EXPECT_EQ(fastest_text(found), "");
  EXPECT_FALSE(found.best.at(0).win);
  for (const std::string& text : {comparison_table(found), comparison_page(found)}) {
    EXPECT_THAT(text, HasSubstr("opencl/tiles"));
    EXPECT_THAT(text, ::testing::Not(HasSubstr("host OpenCL")));
  }
}

TEST(Wins, NameTheCauseThatAccountsForTheLead) {
  const auto result = [](const char* name, double seconds, double floor_s, int threads = 4) {
    Result made = timed(name, seconds);
    made.floor_s = floor_s;
    made.threads_used = threads;
    return made;
  };
  const auto cause = [](std::vector<Result> slow, std::vector<Result> fast, double peak = 100) {
    std::vector<LabelledRun> runs{{"slow", run_with(std::move(slow))},
                                  {"fast", run_with(std::move(fast))}};
    runs[0].run.machine.roofs = {{"", 4, 100, 10}};
    runs[1].run.machine.roofs = {{"", 4, peak, 10}};
    runs[1].run.machine.cpu = "Other CPU";
    return compare_runs(runs).best.back().win.value().cause;
  };
  EXPECT_EQ(cause({result("a", 4, 3)}, {result("a", 2, 1.5)}, 200), Cause::bandwidth);
  EXPECT_EQ(cause({result("a", 4, 0.2)}, {result("a", 2, 0.1)}, 200), Cause::arithmetic);
  EXPECT_EQ(cause({result("a", 4, 0.2)}, {result("a", 2, 0.1)}), Cause::unknown);
  EXPECT_EQ(cause({result("a", 4, 0.2)}, {result("a", 2, 0.2, 8)}), Cause::threads);
  EXPECT_EQ(cause({result("a", 4, 0.2), timed("a", 16, 1)},
                  {result("a", 2, 0.2, 8), timed("a", 8, 1)}, 200),
            Cause::arithmetic);
  EXPECT_EQ(cause({result("a", 4, 3)}, {result("b", 2, 1.5)}), Cause::bandwidth);
  EXPECT_EQ(cause({result("a", 4, 3)}, {result("b", 2, 3)}), Cause::variant);
  EXPECT_EQ(cause({result("a", 4, 3)}, {result("a", 3.9, 1), result("b", 2, 1)}), Cause::variant);
  EXPECT_EQ(cause({result("a", 4, 3)}, {result("a", 2.1, 1), result("b", 2, 1)}), Cause::bandwidth);
}

TEST(Sustain, TellsSlowingFromNoise) {
  const auto judged = [](const std::vector<double>& scores) {
    std::vector<Cycle> cycles;
    cycles.reserve(scores.size());
    for (const double score : scores) cycles.push_back({0, score, 1 / score});
    return judge_cycles(cycles);
  };
  const SustainedLoad warming = judged({100, 100, 100, 90, 85, 82, 80.1, 80, 79.9});
  EXPECT_TRUE(warming.slows);
  EXPECT_NEAR(warming.ratio, 0.8, 1e-4);
  EXPECT_NEAR(warming.joules_per_megapixel.value(), 1.0 / 80, 1e-6);
  EXPECT_FALSE(judged({100, 100, 100, 80, 110, 90}).slows);
  EXPECT_FALSE(judged({100, 100, 100, 99, 99, 99}).slows);
}

}  // namespace
}  // namespace pixbench::testing
