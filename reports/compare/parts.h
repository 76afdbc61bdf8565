#pragma once

// The stages of `compare_runs`, in their order.

#include "reports/compare/comparison.h"

namespace pixbench {

/// Fills `rows` and `unmatched`.
void line_up_variants(SideBySide& comparison);

/// Fills `contenders`, `best`, `summary` and `lead`.
void find_best_variants(SideBySide& comparison);

/// Fills `by_threads` and `by_size`.
void find_scalings(SideBySide& comparison);

}  // namespace pixbench
