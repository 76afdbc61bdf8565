#pragma once

#include <string>

#include "harness/model/run.h"

namespace pixbench {

/// Formats the run for the terminal: every result by case, then each failure in full, then the
/// counts.
std::string results_table(const Run& run);

/// Returns text such as "31 ok, 1 wrong, 4 declined".
std::string outcome_counts(const Run& run);

}  // namespace pixbench
