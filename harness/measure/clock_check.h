// The driver holds the times that a worker reports against its own clock, and against the floor.

#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "harness/measure/run_config.h"
#include "harness/protocol/messages.h"

namespace pixbench {

/// When the driver sent a request and when it had the reply, by `monotonic_ns`.
struct RoundTrip {
  std::int64_t sent_ns = 0;
  std::int64_t received_ns = 0;

  [[nodiscard]] double seconds() const { return 1e-9 * static_cast<double>(received_ns - sent_ns); }
};

/// Fails unless the reply's span lies within the round trip, and its samples are the part of that
/// span which it calls timed.
Outcome check_time_span(const Reply& reply, const RoundTrip& trip);

/// Fails times in which this machine could not even have written the outputs.
class FloorCheck {
 public:
  FloorCheck(const Plan& plan, const Execution& execution);

  Outcome check(double call_s);

 private:
  std::int64_t output_bytes_ = 0;
  /// This is unset on a device.
  std::optional<int> cpus_;
  std::optional<double> least_s_;
};

/// What one block of samples took, by the worker's account and by the driver's clock.
struct BlockTimes {
  double reported_s = 0;
  double round_trip_s = 0;
};

/// Tests the clock of a worker that does not account for its time. It asks for ever larger blocks,
/// until the samples either fill most of a round trip or clearly grow more slowly than it does.
/// `take_block` returns nothing if the worker fails, which ends the audit.
Outcome audit_clock(const std::function<std::optional<BlockTimes>(int samples)>& take_block);

}  // namespace pixbench
