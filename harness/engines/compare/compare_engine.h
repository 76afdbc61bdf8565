#pragma once

#include <vector>

#include "harness/model/run_comparison.h"

namespace pixbench {

/// Makes one run of a label's files, of which there must be one or more. Throws `InputError` if
/// they are scores that differ in their cases or kernels.
LabelledRun merge_repeats(const std::string& label, std::vector<StoredTimes> files);

/// The settings that runs may differ in, and still be lined up.
struct Across {
  bool threads = false;
  bool isa = false;
};

/// Takes a setting out of the results' cases if each run has one value of it, these differ, and
/// either the CPU is the same or `asked` names it. Returns the values. Throws `InputError` if a
/// setting that was asked for has several values in one run.
std::vector<Difference> line_up_settings(std::vector<LabelledRun>& runs, Across asked);

/// Matches the results of the runs. Speed-ups are relative to the first run, or to its first
/// processor. `settings` is what `line_up_settings` returned. Throws `InputError` if two runs are
/// scores that differ in their cases or kernels.
RunComparison compare_runs(const std::vector<LabelledRun>& runs,
                           const std::vector<Difference>& settings = {});

}  // namespace pixbench
