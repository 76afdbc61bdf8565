#pragma once

#include <array>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <pixbench/knob.h>

namespace pixbench {

/// The state of the caches at the start of a sample.
enum class CacheState { warm, cold };

inline constexpr std::array<std::string_view, 2> cache_names{"warm", "cold"};

struct OnThreads {
  friend bool operator==(const OnThreads&, const OnThreads&) = default;
};

struct OnDevice {
  /// The name under which a backend registered this kind of device, such as "cuda".
  std::string kind;
  int index = 0;
  /// If this is true, the device is an emulator that is to count each call's traffic.
  bool counts_traffic = false;

  friend bool operator==(const OnDevice&, const OnDevice&) = default;
};

struct OnRanks {
  int ranks = 1;
  /// The threads of each rank as the user asked for them. Only a rank can resolve `all_threads`,
  /// because it may run on another machine.
  int threads_asked = 1;
  /// The command that starts the job. Empty means the default.
  std::vector<std::string> launcher;

  friend bool operator==(const OnRanks&, const OnRanks&) = default;
};

/// Where a variant runs: on CPU threads, on a device, or on the ranks of a job.
struct Execution {
  std::variant<OnThreads, OnDevice, OnRanks> place;
  /// The threads of each process.
  int threads = 1;
  /// The instruction set, or empty if the variant offers no choice.
  std::string isa;
  /// The values that replace the defaults of the variant's knobs.
  KnobValues knobs;
  /// The values that earlier trials chose. The variant does not repeat those trials.
  KnobValues trial_choices;

  /// Each of these returns null for any other kind of execution.
  [[nodiscard]] const OnDevice* device() const { return std::get_if<OnDevice>(&place); }
  [[nodiscard]] const OnRanks* job() const { return std::get_if<OnRanks>(&place); }

  /// Returns how many CPUs it keeps busy.
  [[nodiscard]] int cpus() const { return threads * (job() != nullptr ? job()->ranks : 1); }

  /// Returns the value for `--threads` that repeats this execution.
  [[nodiscard]] int threads_asked() const {
    return job() != nullptr ? job()->threads_asked : threads;
  }

  friend bool operator==(const Execution&, const Execution&) = default;
};

}  // namespace pixbench
