#include "harness/model/standing.h"

#include <gtest/gtest.h>

#include "harness/worker/knob_choices.h"

namespace pixbench {
namespace {

Result sampled(std::vector<double> samples_s, const char* role = "tuned") {
  return {.role = role, .measured = {.samples_s = std::move(samples_s)}};
}

TEST(Standing, OneLuckyBlockDoesNotMakeAWinner) {
  const Result steady = sampled({10, 10, 10, 10, 10, 10, 10, 10});
  EXPECT_FALSE(is_clearly_faster(sampled({8, 8, 11, 11, 11, 11, 11, 11}), steady));
  EXPECT_TRUE(is_clearly_faster(sampled({9, 12, 9, 12, 30, 30, 12, 9}), steady));
  EXPECT_FALSE(is_clearly_faster(sampled({9.8, 9.8, 9.8, 9.8}), steady));
  EXPECT_FALSE(is_clearly_faster(sampled({8}), steady));
  EXPECT_TRUE(is_clearly_faster(sampled({6}), steady));
}

TEST(Standing, PeersAreComparedWithTunedVariantsOnTheSameKindOfProcessor) {
  const Result ours = sampled({4, 4, 4});
  const Result baseline = sampled({3, 3, 3}, "baseline");
  const Result peer = sampled({8, 8, 8}, "peer");
  Result on_gpu = sampled({1, 1, 1}, "peer");
  on_gpu.device = 0;
  const Result wrong{.role = "tuned", .outcome = {Status::wrong, "no"}};
  const Standing standing = standing_of({&wrong, &peer, &ours, &on_gpu, &baseline});
  EXPECT_EQ(standing.leaders, std::vector<const Result*>{&on_gpu});
  EXPECT_EQ(standing.next, &baseline);
  ASSERT_EQ(standing.against_peers.size(), 1U);
  EXPECT_EQ(standing.against_peers[0].speed_up, 2);
}

TEST(KnobTrial, KeepsTheUsualValueUnlessAnotherIsClearlyFaster) {
  EXPECT_EQ(trial_winner({{0.97, 0.98}, {1.2, 1}}, 1), 1U);
  EXPECT_EQ(trial_winner({{0.9, 2}, {1, 1}, {0.8, 3}}, 1), 2U);
}

}  // namespace
}  // namespace pixbench
