#include "harness/worker/cpu_device.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <limits>

#include "harness/base/text.h"
#include "harness/platform/host.h"
#include "harness/worker/floor.h"

namespace pixbench {
namespace {

constexpr std::int64_t largest_clock_offset_ns = 10'000;

std::int64_t steady_ns() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

Outcome CpuDevice::bind(Images inputs, Images outputs) {
  bind_views(views_of<ConstView>(inputs), views_of<View>(outputs));
  return {};
}

void CpuDevice::bind_views(std::vector<ConstView> inputs, std::vector<View> outputs) {
  inputs_ = std::move(inputs);
  outputs_ = std::move(outputs);
}

double CpuDevice::time_calls(const Kernel& kernel, std::int64_t calls) {
  const auto now_ns = clock_is_simulated_ ? steady_ns : monotonic_ns;
  const std::int64_t start_ns = now_ns();
  for (std::int64_t call = 0; call < calls; ++call) kernel(inputs_, outputs_, *this);
  const std::int64_t end_ns = now_ns();
  last_span_ = {start_ns, end_ns};
  if (!clock_is_simulated_) check_steady_clock(end_ns);
  return 1e-9 * static_cast<double>(std::max<std::int64_t>(end_ns - start_ns, 1));
}

/// The samples do not depend on this clock, but the rest of the process does. It reads the system's
/// monotonic clock, unless the program has replaced it.
void CpuDevice::check_steady_clock(std::int64_t earlier_ns) {
  const std::int64_t reading_ns = steady_ns();
  const std::int64_t offset_ns = reading_ns - std::clamp(reading_ns, earlier_ns, monotonic_ns());
  if (std::abs(offset_ns) <= largest_clock_offset_ns) return;
  report_fault("the process's steady clock was " +
               time_text(1e-9 * static_cast<double>(std::abs(offset_ns))) +
               (offset_ns < 0 ? " behind" : " ahead of") + " the system's clock");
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
