#include <gmock/gmock.h>

#include "harness/engines/gate/comparison.h"
#include "harness/engines/gate/rounds.h"

namespace pixbench {
namespace {

TEST(Anomalies, UntimedWorkCountsOnlyIfEveryBlockHasIt) {
  Rounds rounds{.untimed_s = {{{1e-3, 1e-3, 1e-3}, {9e-3, 8e-3, 9e-3}}}};
  EXPECT_THAT(untimed_work_anomaly(rounds, true), ::testing::HasSubstr("at least 8.00 ms longer"));
  rounds.untimed_s[1].push_back(2e-3);
  EXPECT_EQ(untimed_work_anomaly(rounds, true), "");
}

TEST(Anomalies, AFasterKernelMayMakeMoreCallsWhileItWarmsUp) {
  EXPECT_EQ(
      untimed_work_anomaly({.untimed_s = {{{2e-3}, {12e-3}}}, .most_calls_in_block = 20'000}, true),
      "");
}

/// Each letter is a pair, and `x` one with an anomaly.
bool fails_after(const std::string& pairs) {
  Comparison comparison;
  for (const char pair : pairs)
    comparison.record({.times = PairTimes{}, .anomaly = pair == 'x' ? "something" : ""});
  return comparison.decided && comparison.verdict.kind == VerdictKind::failed;
}

TEST(Anomalies, ACandidateFailsOnlyIfMostPairsShowOne) {
  EXPECT_TRUE(fails_after("xxxx"));
  EXPECT_TRUE(fails_after("x.x.xx"));
  EXPECT_FALSE(fails_after("xxx..."));
  EXPECT_FALSE(fails_after(".x..x..x..x..x"));
}

}  // namespace
}  // namespace pixbench
