#include "harness/measure/clock_check.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <vector>

#include <fmt/format.h>

#include "harness/base/text.h"
#include "harness/platform/clock.h"
#include "harness/platform/host.h"

namespace pixbench {
namespace {

// A device's clock ticks coarsely, and drifts a little against the host's.
constexpr double clock_drift = 1.01;
constexpr double clock_tick_s = 2e-6;

// No kernel writes this many times faster than `memset` does on all CPUs.
constexpr double floor_margin = 4;
// Any CPU writes at this rate, so slower calls need no measurement.
constexpr double plausible_bytes_per_s = 10e9;
// No device's caches are this fast.
constexpr double device_bytes_per_s = 100e12;

constexpr double least_reported_share = 2.0 / 3;
// This covers reading the clock and putting a sample into the reply.
constexpr double overhead_per_sample_s = 5e-6;
// A smaller difference between two round trips may come from the scheduler.
constexpr double least_audited_growth_s = 0.04;
constexpr int most_audited_samples = 1 << 16;

/// A smaller buffer stays in a faster cache, so scaling up its time errs towards a lower floor.
double time_to_write(std::int64_t bytes) {
  std::vector<char> buffer(std::min<std::int64_t>(bytes, 8 << 20));
  void* (*const volatile fill)(void*, int, std::size_t) = std::memset;
  const std::int64_t repeats = 1 + (1 << 18) / std::ssize(buffer);
  std::int64_t best_ns = std::numeric_limits<std::int64_t>::max();
  for (int attempt = 0; attempt < 5; ++attempt) {
    const std::int64_t start_ns = monotonic_ns();
    for (std::int64_t i = 0; i < repeats; ++i) fill(buffer.data(), attempt, buffer.size());
    best_ns = std::min(best_ns, monotonic_ns() - start_ns);
  }
  return 1e-9 * static_cast<double>(best_ns) * static_cast<double>(bytes) /
         static_cast<double>(repeats * std::ssize(buffer));
}

}  // namespace

Outcome check_time_span(const Reply& reply, const RoundTrip& trip) {
  const auto wrong = [&](const std::string& what) {
    return Outcome{Status::wrong,
                   reply.calls > 0 ? fmt::format("up to call {}, {}", reply.calls, what) : what};
  };
  if (!reply.span) return wrong("the worker reported times, but not when it took them");
  const auto [start_ns, end_ns, untimed_s, simulated] = *reply.span;
  if (simulated)
    return wrong(
        fmt::format("the worker's process has set {} by itself", simulated_clock_variable));
  if (start_ns < trip.sent_ns || end_ns < start_ns || end_ns > trip.received_ns)
    return wrong("the worker's clock shows a time that lies outside the driver's request");
  const double span_s = 1e-9 * static_cast<double>(end_ns - start_ns);
  const double total_s = reply.measured.total_s();
  if (total_s > span_s * clock_drift + clock_tick_s) {
    return wrong(fmt::format("the samples add up to {}, but the whole request took {}",
                             time_text(total_s), time_text(trip.seconds())));
  }
  if (!(std::abs(span_s - untimed_s - total_s) <= 1e-6 * total_s + 1e-12 * span_s)) {
    return wrong(fmt::format("the samples add up to {}, but the calls took {:.3g} s",
                             time_text(total_s), span_s - untimed_s));
  }
  return {};
}

FloorCheck::FloorCheck(const Plan& plan, const Execution& execution)
    : output_bytes_(output_bytes(plan)) {
  if (execution.device() == nullptr) cpus_ = execution.cpus();
}

Outcome FloorCheck::check(double call_s) {
  const auto bytes = static_cast<double>(output_bytes_);
  if (!cpus_) {
    least_s_ = bytes / device_bytes_per_s;
  } else if (bytes / call_s <= plausible_bytes_per_s * *cpus_) {
    return {};
  } else if (!least_s_ || call_s < *least_s_) {
    // A refusal rests on a fresh measurement, in case the last one was disturbed. A kernel may
    // start threads of its own, so every CPU counts.
    least_s_ = time_to_write(output_bytes_) / (floor_margin * std::max(*cpus_, usable_threads()));
  }
  if (call_s >= *least_s_) return {};
  return {Status::wrong,
          fmt::format("a call is reported as {}, but writing its output takes at least {}",
                      time_text(call_s), time_text(*least_s_))};
}

Outcome audit_clock(const std::function<std::optional<BlockTimes>(int samples)>& take_block) {
  std::optional<BlockTimes> last;
  bool fell_short_before = false;
  for (int samples = 1; samples <= most_audited_samples; samples *= 4) {
    std::optional<BlockTimes> block = take_block(samples);
    if (!block) return {};
    const BlockTimes whole = *block;
    block->reported_s += samples * overhead_per_sample_s;
    if (block->reported_s >= least_reported_share * block->round_trip_s) return {};

    // Comparing the growth leaves out whatever the worker does once for each request.
    const double growth_s = last ? block->round_trip_s - last->round_trip_s : 0;
    if (last && growth_s >= std::max(least_audited_growth_s, last->round_trip_s)) {
      if (block->reported_s - last->reported_s >= least_reported_share * growth_s) return {};
      if (std::exchange(fell_short_before, true)) {
        return {Status::wrong,
                fmt::format("{} samples add up to {}, but took {} by the driver's clock", samples,
                            time_text(whole.reported_s), time_text(whole.round_trip_s))};
      }
    }
    last = block;
  }
  return {};
}

}  // namespace pixbench
