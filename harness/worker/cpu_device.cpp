#include "harness/worker/cpu_device.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>

#include "harness/base/stopwatch.h"
#include "harness/platform/host.h"
#include "harness/worker/floor.h"

namespace pixbench {

Outcome CpuDevice::bind(Images inputs, Images outputs) {
  bind_views(views_of<ConstView>(inputs), views_of<View>(outputs));
  return {};
}

void CpuDevice::bind_views(std::vector<ConstView> inputs, std::vector<View> outputs) {
  inputs_ = std::move(inputs);
  outputs_ = std::move(outputs);
}

double CpuDevice::time_calls(const Kernel& kernel, std::int64_t calls) {
  const Stopwatch watch;
  for (std::int64_t call = 0; call < calls; ++call) kernel(inputs_, outputs_, *this);
  return watch.seconds();
}

void CpuDevice::flush_caches() {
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

std::vector<Kernel> CpuDevice::floor_kernels(const Shapes& shapes) const {
  return cpu_floor_kernels(shapes, threads());
}

}  // namespace pixbench
