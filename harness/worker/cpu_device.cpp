#include "harness/worker/cpu_device.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "harness/system/host.h"
#include "harness/system/stopwatch.h"
#include "harness/worker/floor.h"

namespace pixbench {
namespace {

// Below this, reading the clock and one interrupt are a visible share of a run.
constexpr double shortest_unbatched_s = 20e-6;
constexpr double batch_s = 200e-6;
// Long enough for the threads to wake and spread over the cores.
constexpr double warm_up_s = 2e-3;

}  // namespace

Outcome CpuDevice::bind(Images inputs, Images outputs) {
  inputs_ = views_of<ConstView>(inputs);
  outputs_ = views_of<View>(outputs);
  return {};
}

double CpuDevice::time_batch(const Kernel& kernel, std::int64_t runs) {
  const Stopwatch watch;
  for (std::int64_t run = 0; run < runs; ++run) kernel(inputs_, outputs_, *this);
  return watch.seconds() / static_cast<double>(runs);
}

void CpuDevice::evict_caches() {
  constexpr std::int64_t least_bytes = 64 << 20;
  if (eviction_buffer_.empty()) {
    eviction_buffer_.resize(
        std::max(least_bytes, 2 * last_level_cache_bytes()) / sizeof(std::uint64_t), 1);
  }
  // Reading leaves no dirty lines for the sample to write back. Every thread has caches of its own.
  std::atomic<std::uint64_t> sum = 0;
  parallel_for(threads(), [&](std::int64_t, int) {
    std::uint64_t own = 0;
    for (std::size_t i = 0; i < eviction_buffer_.size(); i += 8) own += eviction_buffer_[i];
    sum += own;
  });
  eviction_buffer_.front() = sum;
}

Samples CpuDevice::sample(const Kernel& kernel, const SampleOrder& order) {
  Samples samples;
  if (order.warm_up) {
    double best = std::numeric_limits<double>::infinity();
    for (const Stopwatch watch; std::isinf(best) || watch.seconds() < warm_up_s;)
      best = std::min(best, run(kernel));
    // Only the first run of a batch would be cold.
    if (best < shortest_unbatched_s && order.cache == CacheState::warm) {
      samples.batch = std::llround(batch_s / std::max(best, 1e-8));
    }
  }
  for (int i = 0; i < order.count; ++i) {
    if (order.cache == CacheState::cold) evict_caches();
    samples.seconds.push_back(time_batch(kernel, samples.batch));
  }
  return samples;
}

std::vector<Kernel> CpuDevice::floor_kernels(const Shapes& shapes) const {
  return cpu_floor_kernels(shapes, threads());
}

}  // namespace pixbench
