#include "harness/model/benchmark_file.h"

#include <gmock/gmock.h>

#include "harness/base/json.h"
#include "harness/model/run_comparison.h"

namespace pixbench {
namespace {

using ::testing::DoubleEq;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;

Run run_of(const std::string& rows) {
  return run_from_benchmark_json(parse_json(R"({"benchmarks": [)" + rows + "]}"));
}

/// Each benchmark's best time, or -1 where it has none.
std::vector<std::pair<std::string, double>> times_of(const std::string& rows) {
  std::vector<std::pair<std::string, double>> times;
  for (const Result& result : run_of(rows).results)
    times.emplace_back(result.variant, result.outcome.ok() ? best_s(result) : -1);
  return times;
}

auto has(const std::string& name, double seconds) { return Pair(name, DoubleEq(seconds)); }

TEST(BenchmarkFile, TakesTheLeastRepetitionInAnyUnit) {
  EXPECT_THAT(times_of(R"(
      {"name": "a", "run_type": "iteration", "real_time": 3, "cpu_time": 1, "time_unit": "ms"},
      {"name": "b", "real_time": 7},
      {"name": "a", "run_type": "iteration", "real_time": 2000, "time_unit": "us", "real_time": 1, "rate": NaN, "more": -Infinity},
      {"name": "a_median", "run_name": "a", "run_type": "aggregate", "aggregate_name": "median", "real_time": 1, "time_unit": "ns"})"),
              ElementsAre(has("a", 2e-3), has("b", 7e-9)));
}

TEST(BenchmarkFile, FallsBackOnTheMedianAndThenTheMean) {
  EXPECT_THAT(times_of(R"(
      {"name": "a_mean", "run_name": "a", "run_type": "aggregate", "aggregate_name": "mean", "real_time": 1},
      {"name": "a_median", "run_name": "a", "run_type": "aggregate", "aggregate_name": "median", "real_time": 2},
      {"name": "b_mean", "run_type": "aggregate", "real_time": 3},
      {"name": "b_stddev", "run_type": "aggregate", "real_time": 0.1},
      {"name": "c_cv", "run_name": "c", "run_type": "aggregate", "aggregate_name": "cv", "real_time": 0.1})"),
              ElementsAre(has("a", 2e-9), has("b", 3e-9), has("c", -1)));
}

TEST(BenchmarkFile, KnowsOldAggregatesFromNamesThatOnlyLookSo) {
  EXPECT_THAT(times_of(R"(
      {"name": "a", "real_time": 5}, {"name": "a", "real_time": 4}, {"name": "a_mean", "real_time": 1},
      {"name": "b_mean", "real_time": 2}, {"name": "b_median", "real_time": 3}, {"name": "b_stddev", "real_time": 1},
      {"name": "image_mean", "real_time": 6}, {"name": "image_median", "real_time": 7})"),
              ElementsAre(has("a", 4e-9), has("b", 3e-9), has("image_mean", 6e-9),
                          has("image_median", 7e-9)));
}

TEST(BenchmarkFile, NoErrorSkipOrFitIsATime) {
  EXPECT_THAT(times_of(R"(
      {"name": "a", "error_occurred": true, "error_message": "no file", "real_time": 9},
      {"name": "a_mean", "run_name": "a", "run_type": "aggregate", "aggregate_name": "mean", "real_time": 9},
      {"name": "b", "skipped": true, "skip_message": "no card", "real_time": 9},
      {"name": "c", "real_time": 0}, {"name": "d", "real_time": NaN}, {"name": "e", "real_time": Infinity},
      {"name": "f", "error_occurred": true, "real_time": 0}, {"name": "f", "real_time": 4},
      {"name": "g_BigO", "run_name": "g", "run_type": "aggregate", "aggregate_name": "BigO", "big_o": "N", "real_coefficient": 2},
      {"name": "g_RMS", "rms": 0.1})"),
              ElementsAre(has("a", -1), has("b", -1), has("c", -1), has("d", -1), has("e", -1),
                          has("f", 4e-9)));
}

TEST(BenchmarkFile, KeepsTwoBenchmarksOfOneNameApart) {
  const std::string rows =
      R"({"name": "a", "family_index": 0, "real_time": 5}, {"name": "a", "family_index": 1, "real_time": 1})";
  EXPECT_THAT(times_of(rows), ElementsAre(has("a", 5e-9), has("a #2", 1e-9)));
  EXPECT_THAT(run_of(rows).warnings, ElementsAre(HasSubstr("also named a")));
}

TEST(BenchmarkFile, RefusesWhatItWouldHaveToGuess) {
  EXPECT_THAT([] { run_of(R"({"name": "a", "real_time": 1}, {"name": "b", "time_unit": "h"})"); },
              ::testing::ThrowsMessage<InputError>(HasSubstr("benchmark 2: its time_unit is 'h'")));
  EXPECT_THROW(run_of("7"), InputError);
  EXPECT_FALSE(run_of("").checked);
}

}  // namespace
}  // namespace pixbench
