#pragma once

#include <string>

#include "harness/model/check_report.h"

namespace pixbench {

/// Formats a check report for the terminal: a row for each variant, each failure in full, and the
/// counts.
std::string check_table(const CheckReport& report);

}  // namespace pixbench
