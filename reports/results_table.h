#pragma once

#include <string>

#include "reports/results.h"

namespace pixbench {

/// The run for a terminal: every result by case, then each failure in full, then the counts.
std::string results_table(const Run& run);

/// As "31 ok, 1 wrong, 4 declined".
std::string outcome_counts(const Run& run);

}  // namespace pixbench
