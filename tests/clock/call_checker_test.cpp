#include "harness/worker/call_checker.h"

#include <map>
#include <set>

#include <gmock/gmock.h>

#include "harness/worker/cpu_device.h"
#include "harness/worker/sampling.h"

namespace pixbench {
namespace {

using ::testing::HasSubstr;
using Pixel = std::uint16_t;

/// A copy of a noisy image, on the real sampling loop.
class CheckedCalls : public ::testing::Test {
 protected:
  CheckedCalls() {
    workload_.expected()->store(0, input(), 0);
    const KnownInputs known = find_alternates(
        {.plan = workload_.plan(),
         .samples = {input()},
         .original = workload_.expectation(),
         .compute = [this](const Alternates& alternates, int alternate, ExpectedOutputs& expected) {
           InputSwitch input_switch(alternates, workload_.plan().inputs, {input()}, 0);
           input_switch.select(alternate);
           expected.store(0, input(), 0);
         }});
    device_.bind_views({input()}, {output()});
    checker_.emplace(known, workload_.plan(), HostViews{{input()}, {output()}}, device_);
  }

  [[nodiscard]] View input() const { return workload_.inputs()[0].view(); }
  [[nodiscard]] View output() const {
    return workload_.buffers(Arrangement::planar).outputs[0].view();
  }
  [[nodiscard]] std::uint64_t input_hash() const { return hash_images(workload_.inputs(), 0); }
  void copy() const { copy_pixels(input(), output()); }

  [[nodiscard]] std::int64_t poisoned_pixels() const {
    return compare(output(), input(), {}).unwritten;
  }

  Reply block(const std::function<void()>& call, int count, Switching switching,
              bool warm_up = false) {
    return take_samples(
        device_, [&](Inputs, Outputs, Context&) { call(); },
        {.count = count, .warm_up = warm_up, .switching = switching}, &*checker_);
  }

  static constexpr Shape shape{PixelType::u16, 128, 96};

 private:
  Workload workload_{
      {.shape = shape, .dataset = "noise", .plan = {{{"input", shape}}, {{"output", shape}}}}, 1};
  CpuDevice device_{1, ""};
  std::optional<CallChecker> checker_;
};

TEST_F(CheckedCalls, EveryCallHasAnotherInputThanTheLastAndTheCasesOwnIsPutBack) {
  const std::uint64_t own = input_hash();
  std::vector<std::uint64_t> hashes{own};
  for (std::uint32_t seed = 0; seed < 10; ++seed) {
    const auto note_input = [&] {
      hashes.push_back(input_hash());
      copy();
    };
    ASSERT_TRUE(block(note_input, 5, {seed}, seed % 2 == 0).outcome.ok());
    EXPECT_EQ(input_hash(), own);
  }
  EXPECT_EQ(std::adjacent_find(hashes.begin(), hashes.end()), hashes.end());
  std::set<std::pair<std::uint64_t, std::uint64_t>> transitions;
  for (std::size_t i = 1; i < hashes.size(); ++i) transitions.emplace(hashes[i - 1], hashes[i]);
  EXPECT_EQ(transitions.size(), 6U);
}

TEST_F(CheckedCalls, AnyOneCallOfABlockMayBeComparedInFullAndNoneCanTell) {
  std::map<std::string, int> refusals;
  copy();
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    int calls = 0;
    const Reply reply = block(
        [&] {
          ++calls;
          EXPECT_THAT(poisoned_pixels(), ::testing::AllOf(::testing::Ge(1), ::testing::Le(4)));
          copy();
          output().at<Pixel>(61, 47) ^= 1U;
        },
        3, {seed, CallCheck::places, 4});
    EXPECT_THAT(reply.outcome.reason, HasSubstr("1 of 12288 pixels of 'output' differs, at x 61"));
    ++refusals[std::to_string(calls)];
  }
  EXPECT_EQ(refusals.size(), 3U);
}

TEST_F(CheckedCalls, AFullCheckPoisonsAndComparesEveryPixelOfEveryCall) {
  int calls = 0;
  const Reply reply = block(
      [&] {
        EXPECT_EQ(poisoned_pixels(), shape.pixels());
        const Pixel before = output().at<Pixel>(61, 47);
        copy();
        if (++calls == 4) output().at<Pixel>(61, 47) = before;
      },
      9, {0, CallCheck::full});
  EXPECT_THAT(reply.outcome.reason, HasSubstr("call 4 did not write all of its output"));
  EXPECT_EQ(calls, 4);
}

TEST_F(CheckedCalls, AWarmUpCallIsCheckedToo) {
  int calls = 0;
  EXPECT_EQ(block([&] { ++calls; }, 1, {}, true).outcome.status, Status::wrong);
  EXPECT_EQ(calls, 1);
}

}  // namespace
}  // namespace pixbench
