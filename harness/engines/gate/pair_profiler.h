#pragma once

#include <array>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "harness/model/build.h"
#include "harness/profile/code_comparison.h"
#include "harness/profile/profiled_runner.h"

namespace pixbench {

/// What is known of one side besides its stacks.
struct SideConditions {
  /// This is unset for an executable that does not describe itself.
  std::optional<Build> build;
  std::string isa;
  KnobValues knobs;
  std::optional<ResourceUse> resources;
};

/// Profiles the two sides of one comparison by turns.
class PairProfiler {
 public:
  virtual ~PairProfiler() = default;

  /// Gives each side about `seconds` of calls. Throws `CannotProfile` and `Interrupted`.
  virtual ProfiledPair profile_pair(double seconds, std::mt19937_64& random) = 0;

  /// These are complete after the first pair. The base is side 0.
  std::array<SideConditions, 2> conditions;
  std::vector<std::string> notes;
};

}  // namespace pixbench
