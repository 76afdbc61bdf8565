#include <gmock/gmock.h>

#include "harness/engines/compare/compare_engine.h"
#include "reports/compare/outputs.h"
#include "tests/support/made_up_runs.h"

namespace pixbench::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(RunComparison, AveragesTheBestCheckedVariantsOnCommonCases) {
  Result wrong = timed("cpu/wrong", 1e-9);
  wrong.outcome = {Status::wrong, "a pixel differs"};
  const std::vector<LabelledRun> runs{
      {"old", run_with({timed("cpu/a", 8), timed("cpu/b", 4), timed("cpu/a", 16, all_threads, 200),
                        timed("cpu/a", 1, all_threads, 300)})},
      {"new", run_with({timed("cpu/a", 2), timed("cpu/b", 3), wrong,
                        timed("cpu/a", 2, all_threads, 200)})}};
  const RunComparison found = compare_runs(runs);
  EXPECT_EQ(found.best.at(0).results[0]->variant, "blur/cpu/b");
  EXPECT_EQ(found.best.at(0).results[1]->variant, "blur/cpu/a");
  EXPECT_EQ(mean_text(found.summary.at(0).means.at(1)),
            "4.0× on 2 cases, 1 won by another variant");
  EXPECT_THAT(comparison_page(found),
              AllOf(HasSubstr("new was fastest (all threads). Over old its speed-up is 4.0×"),
                    HasSubstr("one run each: no error known")));
  EXPECT_THAT(comparison_table(found),
              AllOf(HasSubstr("no gate"), HasSubstr("wrong: a pixel differs"), HasSubstr("25%")));
}

TEST(RunComparison, ARunOfOnlyItsBestCaseDoesNotWinByThat) {
  const std::vector<LabelledRun> runs{
      {"slow", run_with({timed("cpu/a", 10), timed("cpu/a", 10, all_threads, 200)})},
      {"partial", run_with({timed("cpu/a", 1.1)})},
      {"whole", run_with({timed("cpu/a", 1), timed("cpu/a", 10, all_threads, 200)})}};
  EXPECT_THAT(fastest_text(compare_runs(runs)),
              AllOf(HasSubstr("Neither whole nor partial"), HasSubstr("1.1× on 1 case"),
                    HasSubstr("may be noise")));
}

TEST(RunComparison, SaysWhyAResultFoundNoMatch) {
  const auto reason = [](void (*change)(Result&)) {
    std::vector<LabelledRun> runs{{"old", run_with({timed("cpu/a", 1)})},
                                  {"new", run_with({timed("cpu/a", 1)})}};
    change(runs[1].run.results[0]);
    return compare_runs(runs).rows.at(0).reasons.at(1);
  };
  EXPECT_THAT(reason([](Result& r) { r.revision = 2; }), HasSubstr("revision 2"));
  EXPECT_THAT(reason([](Result& r) { r.input_hash = "other"; }), HasSubstr("other pixels"));
  EXPECT_THAT(reason([](Result& r) { r.cache = "cold"; }), HasSubstr("cache was cold"));
  EXPECT_THAT(reason([](Result& r) { r.clock = "events"; }), HasSubstr("clock was events"));
  EXPECT_THAT(reason([](Result& r) { r.params["radius"] = 4; }), HasSubstr("parameters differ"));
  EXPECT_THAT(reason([](Result& r) { r.variant = "blur/cpu/b"; }),
              HasSubstr("did not run this variant"));
  EXPECT_THAT(reason([](Result& r) { r.outcome = Outcome::skip("no card"); }),
              HasSubstr("skipped: no card"));
  // Results match if the requested settings are equal, even if the settings actually used differ.
  EXPECT_EQ(reason([](Result& r) {
              r.threads_used = 64, r.isa = "avx512", r.case_label = "renamed",
              r.params["added"] = 0;
            }),
            "");
}

TEST(RunComparison, ShowsAGpuBesideAllThreadsWithAndWithoutTransfers) {
  Result gpu = timed("cuda/tiles", 1);
  gpu.threads.reset();
  gpu.device = 0;
  gpu.device_name = "A card";
  gpu.clock = "events";
  gpu.device_state = {.upload_s = 3, .download_s = 4};
  const std::vector<LabelledRun> runs{
      {"host", run_with({gpu, timed("cpu/a", 4), timed("cpu/a", 24, 1),
                         timed("cpu/a", 8, all_threads, 200)})}};
  const RunComparison found = compare_runs(runs);
  EXPECT_EQ(found.processors.at(1).label, "host GPU");
  EXPECT_EQ(mean_text(found.summary.at(0).means.at(1)), "4.0× (0.50× with transfers) on 1 case");
  EXPECT_EQ(found.summary.at(1).means.at(1).cases, 0);
  EXPECT_THAT(found.cautions, Contains(HasSubstr("events clock")));
  EXPECT_EQ(thread_curve_text(found.by_threads.at(0).curves.at(0)), "6.0× on 8");
  const std::vector<ScalePoint>& by_size = found.by_size.at(0).curves.at(0);
  EXPECT_DOUBLE_EQ(by_size.at(1).value / by_size.at(0).value, 2);
}

TEST(RunComparison, ListsOnlyWhatDiffers) {
  std::vector<LabelledRun> runs{{"a", run_with({})}, {"b", run_with({})}};
  runs[1].run.workers["cpu"].compiler = "Clang 19";
  const RunComparison found = compare_runs(runs);
  ASSERT_EQ(found.differences.size(), 1U);
  EXPECT_THAT(found.differences[0].values[1], HasSubstr("Clang 19"));
}

TEST(RunComparison, NamesStayText) {
  Result result = timed("", 1);
  result.variant = "=cmd|\"</script>";
  const std::vector<LabelledRun> runs{{"@<b>", run_with({result})}, {" -1", run_with({})}};
  const RunComparison found = compare_runs(runs);
  EXPECT_THAT(comparison_csv(found), AllOf(HasSubstr("\r\n\"'=cmd|\"\"</script> "),
                                           HasSubstr(",\"'@<b> best_s\",\"' -1 best_s\"")));
  EXPECT_THAT(comparison_page(found), AllOf(Not(HasSubstr("\"</script>")), Not(HasSubstr("@<b>"))));
}

}  // namespace
}  // namespace pixbench::testing
