#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/measure/progress.h"
#include "harness/measure/scope.h"
#include "harness/model/score.h"

namespace pixbench {

struct ScoreOptions {
  /// Only its workers and its interpreter count, since the cases are fixed.
  Scope scope;
  /// A file of cases to use in place of the standard ones.
  std::optional<std::string> cases;
  std::optional<int> device;
  std::optional<double> sustain_s;
  /// The command line, to be recorded.
  std::vector<std::string> typed;
};

/// Times every case in a fresh process in each of several rounds. It stops at the first variant
/// that fails, and the score then has no parts. `keep` gets the score before a sustained load,
/// which may be interrupted. Throws `InputError` and `Interrupted`.
Score measure_score(const ScoreOptions& options, const std::function<void(const Score&)>& keep,
                    Progress& progress);

}  // namespace pixbench
