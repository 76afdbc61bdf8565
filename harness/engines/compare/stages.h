#pragma once

// These are the stages of `compare_runs`, in the order in which they run.

#include "harness/model/run_comparison.h"

namespace pixbench {

/// Fills `rows` and `unmatched`.
void line_up_variants(RunComparison& comparison);

/// Fills `processors`, `best`, `summary` and `fastest`.
void find_best_variants(RunComparison& comparison);

/// Fills `by_threads` and `by_size`.
void find_scalings(RunComparison& comparison);

}  // namespace pixbench
