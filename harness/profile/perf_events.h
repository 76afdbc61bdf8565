// Sampling and counting through perf_event_open. Both follow the threads that start later, too.

#pragma once

#include <poll.h>

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "harness/base/descriptor.h"
#include "harness/profile/recording.h"

namespace pixbench {

/// Samples threads by the kernel's software CPU clock, which needs no hardware counter.
class PerfSampling {
 public:
  /// Starts disabled. Throws `CannotProfile`.
  PerfSampling(const std::vector<int>& threads, std::int64_t period_ns);
  ~PerfSampling();

  void enable(bool enabled) const;

  /// Returns what to poll, to learn that a buffer is filling up.
  [[nodiscard]] std::vector<pollfd> buffers() const;
  void drain(Recording& recording) const;

  /// Returns false if samples that fall in the kernel are dropped, as they are for most users.
  [[nodiscard]] bool sees_kernel() const { return sees_kernel_; }

 private:
  class Ring;

  void open_events(const std::vector<int>& threads, std::size_t ring_bytes);

  std::int64_t period_ns_;
  bool sees_kernel_ = true;
  std::vector<Descriptor> events_;
  std::vector<std::unique_ptr<Ring>> rings_;
};

struct CounterKind {
  std::string name;
  /// These are the fields of `perf_event_attr`.
  std::uint32_t type = 0;
  std::uint64_t config = 0;
};

/// Returns the kinds for instructions, cycles and cache misses.
std::vector<CounterKind> hardware_counter_kinds();

/// Counts events in user code, from its construction on.
class PerfCounters {
 public:
  /// Leaves out the kinds that the machine lacks.
  PerfCounters(const std::vector<int>& threads, const std::vector<CounterKind>& kinds);

  /// A counter that had to share the hardware with others is scaled up to the whole time.
  [[nodiscard]] std::map<std::string, double> totals() const;

 private:
  std::multimap<std::string, Descriptor> events_;
};

}  // namespace pixbench
