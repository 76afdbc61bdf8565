// The file through which the probe reports to the driver. It starts with a page of settings, and
// the probe appends records to it.

#pragma once

#include <atomic>
#include <cstdint>

#include "harness/profile/registers.h"

namespace pixbench::probe {

/// This environment variable holds the path of the file.
inline constexpr const char* file_variable = "PIXBENCH_PROBE";
inline constexpr std::int64_t settings_bytes = 4096;

struct Settings {
  /// The period of each thread's timer. With 0 there are no timers.
  std::int64_t period_ns;
  /// Whether to report when Google Benchmark starts and stops its clock.
  bool reports_spans;
  std::atomic<bool> is_recording;
  /// The probe sets these two. The second is the `errno` of a timer that it could not make.
  std::atomic<bool> is_loaded;
  std::atomic<int> timer_error;
};

/// A sample is followed by `stack_bytes` of its thread's stack.
struct Record {
  bool is_span;
  std::int32_t process;
  std::int32_t thread;
  std::uint32_t stack_bytes;
  /// For a sample, this is the thread's CPU time since its last sample. For a span, it is the
  /// length.
  std::int64_t duration_ns;
  std::int64_t end_ns;
  std::int64_t page_faults;
  Registers registers;
};

}  // namespace pixbench::probe
