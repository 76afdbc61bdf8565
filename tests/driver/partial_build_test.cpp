// A build that has only some parts says so, and what it lacks never passes as removed.

#include "tests/support/gates.h"

namespace pixbench::testing {
namespace {

class PartialBuild : public GateTest {
 protected:
  [[nodiscard]] Finished partial(const std::string& command) const {
    return shell("pixbench " + command + " --worker " PIXBENCH_PARTIAL_WORKER);
  }
};

TEST_F(PartialBuild, EveryOutputNamesWhatIsNotBuiltAndHowToGetIt) {
  const std::string line =
      "Not built (median): no run has needed it yet; scripts/run NAME builds it";
  EXPECT_THAT(partial("check invert/test/right --size 8x8").out, HasSubstr(line));
  EXPECT_THAT(partial("run invert/test/right --samples 1").out, HasSubstr(line));
  EXPECT_THAT(read("pixbench-results/report.html"), HasSubstr(line));
  EXPECT_TRUE(results()["left_out"].contains("median"));
  const Finished asked = partial("run median");
  EXPECT_EQ(asked.status, 2);
  EXPECT_THAT(asked.err, HasSubstr("median was left out of this build: no run has needed it yet"));
}

TEST_F(PartialBuild, MayExcludeWhatIsNotBuiltButNotAMistypedAlgorithm) {
  const Finished finished = partial("list --exclude median --exclude '*/adams2019'");
  EXPECT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(finished.err, HasSubstr("--exclude */adams2019 matches nothing that is built"));
  EXPECT_EQ(partial("list --exclude medain").status, 2);
  expect_refused("pixbench list --worker $FAULTY --exclude '*/adams2019'", "unknown algorithm");
}

TEST_F(PartialBuild, FailsAGateForWhatItsBaseHas) {
  if (shell("pixbench list median/highway").status != 0) GTEST_SKIP() << "Highway is left out";
  const Finished finished =
      shell("pixbench gate median/highway/auto --type u8 --size 8x8 --base " PIXBENCH_BIN
            " --candidate " PIXBENCH_PARTIAL_WORKER);
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.out, HasSubstr("median was left out of its build"));
}

}  // namespace
}  // namespace pixbench::testing
