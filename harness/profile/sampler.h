#pragma once

#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "harness/model/profile.h"
#include "harness/profile/perf_events.h"
#include "harness/profile/probe_channel.h"

namespace pixbench {

/// Returns `asked` if it is set, and otherwise `perf` where the system allows it. Throws
/// `CannotProfile` if the system allows neither kind, or not the one that was asked for.
SamplerKind choose_sampler(std::optional<SamplerKind> asked);

struct SamplerSettings {
  SamplerKind kind = SamplerKind::perf;
  /// Denser samples slow the calls more, which does no harm where two sides are compared.
  bool is_dense = false;
};

/// Samples all threads of one program from outside, so the program needs no support for it.
class Sampler {
 public:
  /// For a Google Benchmark executable, a recording also says when its clock ran. This and the
  /// other methods throw `CannotProfile`.
  Sampler(const SamplerSettings& settings, bool is_benchmark);

  /// Returns the `NAME=VALUE` settings with which the program must start.
  [[nodiscard]] std::vector<std::string> environment() const;

  /// `group` is the program's process group.
  void attach(int group);
  [[nodiscard]] const std::vector<int>& processes() const { return processes_; }
  [[nodiscard]] std::vector<int> threads() const;

  void start();
  Recording stop();

  /// Returns false if time in the kernel is missing from the samples.
  [[nodiscard]] bool sees_kernel() const { return !perf_ || perf_->sees_kernel(); }

 private:
  void collect();

  SamplerKind kind_;
  std::int64_t period_ns_;
  bool is_benchmark_;
  std::vector<int> processes_;
  std::optional<ProbeChannel> probe_;
  std::optional<PerfSampling> perf_;
  Recording recording_;
  Descriptor stop_event_;
  /// This empties the buffers between `start` and `stop`.
  std::jthread collector_;
};

}  // namespace pixbench
