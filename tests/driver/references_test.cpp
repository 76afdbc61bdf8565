#include "tests/support/gates.h"

namespace pixbench::testing {
namespace {

class References : public ShortcutTest {
 protected:
  References() { program = PIXBENCH_REFERENCE_WORKER; }

  /// Returns the status of each variant, keyed by the last part of its name.
  [[nodiscard]] Verdicts run_statuses(const std::string& variants,
                                      const std::string& settings = "") {
    make_build("new", variants, settings);
    last_run = shell("pixbench run --worker new --samples 2");
    Verdicts found;
    const nlohmann::json run = results();
    for (const nlohmann::json& each : run["results"])
      found[each["variant"].get<std::string>().substr(std::size("swap/test"))] = each["status"];
    return found;
  }

  Finished last_run;
};

TEST_F(References, ASuiteCanNameAVariantInEitherArrangement) {
  const std::string variants = "packed=interleaved right=0 wrong=1";
  const Verdicts expected{{"packed", "ok"}, {"right", "ok"}, {"wrong", "wrong"}};
  EXPECT_EQ(run_statuses(variants, "REFERENCE=test/right"), expected);
  EXPECT_EQ(run_statuses(variants, "REFERENCE=test/packed"), expected);
  EXPECT_EQ(results()["checked"], true);
  make_build("new", variants, "REFERENCE=test/absent");
  expect_refused("pixbench run --worker new", "names test/absent as its reference");
}

TEST_F(References, WithoutOneEveryOutputSaysUnchecked) {
  EXPECT_EQ(run_statuses("a=0 b=1 stale=stale"),
            (Verdicts{{"a", "ok"}, {"b", "ok"}, {"stale", "wrong"}}));
  EXPECT_EQ(run_statuses("a=0 b=1"), (Verdicts{{"a", "ok"}, {"b", "ok"}}));
  EXPECT_EQ(last_run.status, 0);
  EXPECT_THAT(last_run.out, ContainsRegex("test/a .* unchecked"));
  EXPECT_EQ(results()["checked"], false);
  EXPECT_EQ(results()["results"][0]["reference"], "none");
  EXPECT_THAT(read("pixbench-results/report.html"),
              AllOf(HasSubstr("Some results are unchecked"), Not(HasSubstr("passed its check"))));
  EXPECT_THAT(shell("pixbench history add pixbench-results/results.json --store s && pixbench "
                    "history show --store s")
                  .out,
              HasSubstr("(unchecked)"));
  const Finished checked = shell("pixbench check --worker new --size 9x9");
  EXPECT_EQ(checked.status, 77);
  EXPECT_THAT(checked.out, ContainsRegex("swap/test/a +unchecked"));
}

TEST_F(References, WithoutOneAGateHoldsEachVariantToTheBasesOutput) {
  EXPECT_EQ(gate("a=0 b=1", "a=0 b=2 c=0 d=5", any_speed).status, 1);
  EXPECT_EQ(verdicts(),
            (Verdicts{{"a", "same"}, {"b", "failed"}, {"c", "added"}, {"d", "failed"}}));
  EXPECT_THAT(read("pixbench-gate/summary.md"), HasSubstr("has no reference"));
  EXPECT_EQ(gate("a=0 b=1", "a=0 b=2", any_speed + std::string("--accept '*/b'")).status, 0);
  EXPECT_EQ(verdicts()["b"], "accepted");
  EXPECT_EQ(shell("pixbench gate --candidate new --pair '*/a=*/b'").status, 1);
}

TEST_F(References, ACandidateCannotDropTheBasesReference) {
  make_build("old", "a=0 b=0", "REFERENCE=test/a");
  make_build("new", "a=0 b=1");
  const Finished finished = gate(any_speed);
  EXPECT_EQ(verdicts(), (Verdicts{{"a", "same"}, {"b", "failed"}}));
  EXPECT_THAT(finished.out, HasSubstr("swap no longer has a reference"));
}

TEST_F(References, OutliersHideNoStaleOutput) {
  EXPECT_EQ(run_statuses("a=0 stale=stale", "REFERENCE=test/a OUTLIERS=0.05"),
            (Verdicts{{"a", "ok"}, {"stale", "wrong"}}));
  EXPECT_THAT(last_run.out, HasSubstr("belongs to"));
  make_build("old", "a=0", "REFERENCE=test/a");
  make_build("new", "a=0", "REFERENCE=test/a OUTLIERS=0.05");
  EXPECT_THAT(gate(any_speed).out,
              HasSubstr("widened from 0 to 0, except for up to 5% of the pixels"));
}

}  // namespace
}  // namespace pixbench::testing
