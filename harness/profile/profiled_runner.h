#pragma once

#include <memory>
#include <optional>
#include <string>

#include "harness/measure/variant_runner.h"
#include "harness/measure/worker_process.h"
#include "harness/profile/sampler.h"
#include "harness/profile/timed_stacks.h"

namespace pixbench {

/// What every profile of one command shares.
struct Profiler {
  SamplerSettings sampler;
  Binaries binaries;
};

/// Throws `CannotProfile` unless the variant runs on this machine's CPU threads, by the real clock.
void require_profilable(const RunConfig& config);

/// Says what the sampler cannot see, if that may account for much of a profile.
std::optional<std::string> unseen_kernel_note(const Sampler& sampler, const TimedStacks& stacks);

/// A `VariantRunner` whose timed calls are sampled. All the runner's checks apply. Every method may
/// throw `CannotProfile` and `Interrupted`.
class ProfiledRunner {
 public:
  /// Starts the worker on at most `cpus` CPUs, and prepares and checks the variant.
  ProfiledRunner(Profiler& profiler, const std::shared_ptr<WorkerProcess>& process,
                 const std::string& variant, const Case& the_case, const RunConfig& config,
                 CaseBuffers& buffers, int cpus);

  [[nodiscard]] VariantRunner& runner() { return runner_; }
  [[nodiscard]] const Sampler& sampler() const { return sampler_; }

  /// Returns a block that takes about this long, or else has one call.
  [[nodiscard]] SampleBlock block_lasting(double seconds) const;

  /// These two return nothing if the runner's outcome is no longer ok.
  std::optional<TimedStacks> profile(SampleBlock block);
  /// The block's calls all have one input, so that no check between them is counted.
  std::optional<ResourceUse> count_resources(SampleBlock block);

 private:
  [[nodiscard]] std::int64_t summed(std::int64_t (*quantity)(int process)) const;

  Sampler sampler_;
  StackCollector collector_;
  VariantRunner runner_;
  std::int64_t bytes_before_ = 0;
  std::int64_t first_peak_bytes_ = 0;
};

}  // namespace pixbench
