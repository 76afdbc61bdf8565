#include "harness/worker/sampling.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

namespace pixbench {
namespace {

// In a shorter call, reading the clock and a single interrupt are a visible share of the time.
constexpr double shortest_unbatched_s = 20e-6;
constexpr double batch_s = 200e-6;
// This is long enough for the threads to wake and spread over the cores.
constexpr double host_warm_up_s = 2e-3;
// A coarse clock may report no time at all for a call.
constexpr double shortest_call_s = 1e-8;

/// Returns the shortest time of a call. It decides only by the device's clock, so that processes
/// which share a clock make the same number of calls.
double warm_up(Device& device, const Kernel& kernel) {
  double left_s = device.uses_host_clock() ? host_warm_up_s : 0;
  double best_s = std::numeric_limits<double>::infinity();
  for (std::int64_t calls = 1; calls > 0;) {
    const auto count = static_cast<double>(calls);
    const double call_s = std::max(device.time_calls(kernel, calls) / count, shortest_call_s);
    best_s = std::min(best_s, call_s);
    left_s -= call_s * count;
    calls = std::llround(std::min(2 * count, std::ceil(left_s / best_s)));
  }
  return best_s;
}

}  // namespace

Reply run_once(Device& device, const Kernel& kernel) {
  device.upload_outputs();
  const double seconds = device.time_calls(kernel, 1);
  device.download_outputs();
  return {.measured = {.samples_s = {seconds}}};
}

Reply take_samples(Device& device, const Kernel& kernel, const SampleRequest& request) {
  Measurement measured;
  device.upload_outputs();
  if (request.warm_up) {
    const double call_s = warm_up(device, kernel);
    // A cold cache rules out batches, since only the first call of a batch would find it cold.
    if (device.uses_host_clock() && call_s < shortest_unbatched_s &&
        request.cache == CacheState::warm)
      measured.batch = std::llround(batch_s / call_s);
  }
  while (std::ssize(measured.samples_s) < request.count) {
    if (request.cache == CacheState::cold) device.flush_caches();
    if (const std::optional<double> seconds = device.time_sample(kernel, measured.batch))
      measured.samples_s.push_back(*seconds / static_cast<double>(measured.batch));
  }
  measured.counters = device.counters();
  return {.measured = std::move(measured), .device = device.finish_block()};
}

Reply sample_fastest(Device& device, std::span<const Kernel> kernels,
                     const SampleRequest& request) {
  Reply fastest = take_samples(device, kernels.front(), request);
  for (const Kernel& kernel : kernels.subspan(1)) {
    Reply next = take_samples(device, kernel, request);
    if (next.measured.best_s() < fastest.measured.best_s()) fastest = std::move(next);
  }
  return fastest;
}

}  // namespace pixbench
