#pragma once

#include <string>
#include <vector>

#include "harness/measure/progress.h"
#include "harness/model/run_comparison.h"

namespace pixbench {

/// Reads each `[LABEL=]PATH`, and merges the files of one label. A path is a run, a score, Google
/// Benchmark's JSON, the folder of one, or a store, which gives a run for each of its machines.
/// Throws `InputError`.
std::vector<LabelledRun> read_operands(const std::vector<std::string>& operands,
                                       Progress& progress);

}  // namespace pixbench
