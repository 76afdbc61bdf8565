// What a sampler collects, before any stack is unwound.

#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness/profile/registers.h"

namespace pixbench {

/// The system forbids profiling, or the program cannot be profiled. The message says why.
struct CannotProfile : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct RawSample {
  /// A reading of `CLOCK_MONOTONIC`.
  std::int64_t time_ns = 0;
  /// The CPU time that the sample stands for.
  std::int64_t weight_ns = 0;
  int process = 0;
  int thread = 0;
  /// If this is true, the registers are those with which the thread entered the kernel.
  bool in_kernel = false;
  Registers registers{};
  /// The bytes from the stack pointer upwards.
  std::string stack;
};

/// An executable or a shared library in a process's memory.
struct LoadedFile {
  std::string path;
  std::uint64_t start = 0;
  std::uint64_t end = 0;

  friend bool operator==(const LoadedFile&, const LoadedFile&) = default;
};

/// A stretch of `CLOCK_MONOTONIC` in which a timed call ran.
struct CallSpan {
  std::int64_t start_ns = 0;
  std::int64_t end_ns = 0;
  /// Only the probe counts these.
  std::int64_t page_faults = 0;
};

struct Recording {
  std::int64_t period_ns = 0;
  std::deque<RawSample> samples;
  /// The number of samples for which the kernel's buffer had no room.
  std::int64_t lost = 0;
  /// The key is a process's id.
  std::map<int, std::vector<LoadedFile>> files;
  /// When Google Benchmark's clock ran.
  std::vector<CallSpan> spans;
  /// The most private memory that a sampled process was seen to hold.
  std::int64_t private_bytes = 0;
};

/// Makes the recording as if it had been sampled at this longer period. Each sample that is kept
/// takes over the weight of its thread's samples that are dropped.
void thin_samples(Recording& recording, std::int64_t period_ns);

}  // namespace pixbench
