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

Run run_of(const std::string& rows, const std::string& context = "") {
  return run_from_benchmark_json(
      parse_json(R"({"context": {)" + context + R"(}, "benchmarks": [)" + rows + "]}"));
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
      {"name": "f", "real_time": 0}, {"name": "f", "real_time": 4, "big_o": 1, "skipped": 1},
      {"name": "g_BigO", "run_name": "g", "run_type": "aggregate", "aggregate_name": "BigO", "big_o": "N", "real_coefficient": 2},
      {"name": "g_RMS", "rms": 0.1})"),
              ElementsAre(has("a", -1), has("b", -1), has("c", -1), has("d", -1), has("e", -1),
                          has("f", 4e-9)));
}

TEST(BenchmarkFile, AnErrorOrASkipInAnyRepetitionLeavesNoTime) {
  const pixbench::Run run = run_of(R"(
      {"name": "late", "real_time": 4}, {"name": "late", "error_occurred": true, "error_message": "reused"},
      {"name": "early", "error_occurred": true, "error_message": "cold"}, {"name": "early", "real_time": 4},
      {"name": "skip", "real_time": 4}, {"name": "skip", "skipped": true, "skip_message": "busy"},
      {"name": "both", "skipped": true}, {"name": "both", "error_occurred": true, "error_message": "bad"},
      {"name": "some_mean", "run_type": "aggregate", "repetitions": 5, "iterations": 3, "real_time": 4},
      {"name": "all_mean", "run_type": "aggregate", "repetitions": 5, "iterations": 5, "real_time": 4})");
  std::vector<std::pair<Status, std::string>> outcomes;
  for (const Result& result : run.results) {
    outcomes.emplace_back(result.outcome.status, result.outcome.reason);
    EXPECT_EQ(result.measured.samples_s.empty(), !result.outcome.ok()) << result.variant;
  }
  EXPECT_THAT(
      outcomes,
      ElementsAre(Pair(Status::crashed, HasSubstr("reused")),
                  Pair(Status::crashed, HasSubstr("cold")),
                  Pair(Status::skipped, HasSubstr("busy")), Pair(Status::crashed, HasSubstr("bad")),
                  Pair(Status::crashed, HasSubstr("only 3 of its 5")), Pair(Status::ok, "")));
}

TEST(BenchmarkFile, GivesTheTimeOfOneThreadInEveryVersion) {
  const std::string rows = R"(
      {"name": "a/threads:4", "threads": 4, "real_time": 2},
      {"name": "b/threads:4_median", "run_type": "aggregate", "threads": 4, "real_time": 2},
      {"name": "c", "threads": 1, "real_time": 2})";
  const std::string schema = R"("json_schema_version": 1, "library_version": )";
  for (const auto& [context, factor] : std::vector<std::pair<std::string, int>>{
           {"", 4},
           {R"("library_version": "4.6.0")", 4},
           {schema + R"("v1.8.5")", 4},
           {schema + R"("v1.9.0")", 1},
           {schema + R"("1.10.2")", 1},
           {schema + R"("")", 1},
           {schema + R"("v1.8.0-7-gabc", "aslr_enabled": false)", 1}}) {
    SCOPED_TRACE(context);
    const pixbench::Run run = run_of(rows, context);
    EXPECT_DOUBLE_EQ(best_s(run.results.at(0)), 2e-9 * factor);
    EXPECT_DOUBLE_EQ(best_s(run.results.at(1)), 2e-9 * factor);
    EXPECT_DOUBLE_EQ(best_s(run.results.at(2)), 2e-9);
    EXPECT_EQ(run.warnings.empty(), factor == 1);
    EXPECT_EQ(run.results[0].revision, 2);
    EXPECT_EQ(run.results[2].revision, 1);
  }
}

TEST(BenchmarkFile, WarnsOfADryRun) {
  EXPECT_THAT(run_of(R"({"name": "a", "real_time": 1})", R"("dry_run": "true")").warnings,
              ElementsAre(HasSubstr("dry run")));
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
