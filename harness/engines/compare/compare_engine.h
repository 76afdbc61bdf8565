#pragma once

#include <vector>

#include "harness/model/run_comparison.h"

namespace pixbench {

/// Matches the results of the runs. Speed-ups are relative to the first run, or to its first
/// processor.
RunComparison compare_runs(const std::vector<LabelledRun>& runs);

}  // namespace pixbench
