#pragma once

#include <string>

#include "harness/model/run_comparison.h"
#include "reports/compare/comparison_text.h"

namespace pixbench {

/// Formats the comparison for the terminal.
std::string comparison_table(const RunComparison& comparison);

/// Returns the JSON that compare.schema.json describes.
std::string comparison_json(const RunComparison& comparison);

/// Returns CSV with a line for each variant and case.
std::string comparison_csv(const RunComparison& comparison);

/// Returns one printable page that needs no other file and no network.
std::string comparison_page(const RunComparison& comparison);

}  // namespace pixbench
