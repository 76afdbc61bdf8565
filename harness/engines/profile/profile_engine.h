#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/measure/resolved_selection.h"
#include "harness/model/profile.h"
#include "harness/platform/interrupt.h"

namespace pixbench {

struct ProfileOptions {
  /// How long each variant's calls are sampled, on each case.
  double seconds = 2;
  std::optional<SamplerKind> sampler;
  /// Whether Halide pipelines are compiled again, to give their times by Func.
  bool by_func = true;
  /// That compilation writes under this folder.
  std::string out = "pixbench-profile";
  /// The command line, to be recorded.
  std::vector<std::string> typed;
};

struct FinishedProfiles {
  /// After an interruption this holds the profiles that had finished.
  ProfileRun run;
  std::optional<Interrupted> interruption;
};

/// Checks and profiles each selected variant on each of its cases. A reference is profiled only if
/// nothing else of its algorithm is selected. Throws `InputError` if the system forbids profiling.
FinishedProfiles profile_variants(const ResolvedSelection& selected, const ProfileOptions& options,
                                  Progress& progress);

}  // namespace pixbench
