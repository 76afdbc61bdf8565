#include "harness/worker/sampling.h"

#include <gmock/gmock.h>

namespace pixbench {
namespace {

using ::testing::ElementsAre;

/// Notes what the sampling loop asks of it. A kernel sets the time that its call takes.
class RecordingDevice : public Accelerator {
 public:
  Outcome bind(Images /*inputs*/, Images /*outputs*/) override { return {}; }
  [[nodiscard]] std::vector<Kernel> floor_kernels(const Shapes& /*shapes*/) const override {
    return {};
  }

  double time_calls(const Kernel& kernel, std::int64_t calls) override {
    steps += "call ";
    kernel({}, {}, *this);
    return call_s * static_cast<double>(calls);
  }

  std::optional<double> time_sample(const Kernel& kernel, std::int64_t calls) override {
    steps += "timed-";
    const double seconds = time_calls(kernel, calls);
    return disturbances-- > 0 ? std::nullopt : std::optional(seconds);
  }

  void flush_caches() override { steps += "flush "; }
  void upload_outputs() override { steps += "upload "; }
  void download_outputs() override { steps += "download"; }

  Kernel taking(double seconds) {
    return [this, seconds](Inputs, Outputs, Context&) { call_s = seconds; };
  }

  std::string steps;
  double call_s = 0;
  int disturbances = 0;
};

TEST(Sampling, WarmsADeviceUpOnceAndNeverBatchesIt) {
  RecordingDevice device;
  const Reply reply = take_samples(device, device.taking(1e-6), {.count = 2});
  EXPECT_EQ(device.steps, "upload call timed-call timed-call download");
  EXPECT_THAT(reply.measured.samples_s, ElementsAre(1e-6, 1e-6));
}

TEST(Sampling, FlushesTheCachesBeforeEveryColdSample) {
  RecordingDevice device;
  take_samples(device, device.taking(1), {.count = 2, .cache = CacheState::cold});
  EXPECT_EQ(device.steps, "upload call flush timed-call flush timed-call download");
}

TEST(Sampling, TakesADisturbedSampleAgainFromAColdCache) {
  RecordingDevice device;
  device.disturbances = 1;
  const Reply reply =
      take_samples(device, device.taking(1), {.warm_up = false, .cache = CacheState::cold});
  EXPECT_EQ(device.steps, "upload flush timed-call flush timed-call download");
  EXPECT_THAT(reply.measured.samples_s, ElementsAre(1));
}

TEST(Sampling, TheFloorIsTheFastestWay) {
  RecordingDevice device;
  const std::vector ways{device.taking(2), device.taking(1), device.taking(3)};
  EXPECT_THAT(sample_fastest(device, ways, {.count = 2}).measured.samples_s, ElementsAre(1, 1));
}

}  // namespace
}  // namespace pixbench
