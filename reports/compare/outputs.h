#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/model/run_comparison.h"

namespace pixbench {

/// Formats the comparison for the terminal.
std::string comparison_table(const RunComparison& comparison);

/// Returns the JSON that compare.schema.json describes.
std::string comparison_json(const RunComparison& comparison);

/// Returns CSV with a line for each variant and case.
std::string comparison_csv(const RunComparison& comparison);

/// Returns one printable page that needs no other file and no network.
std::string comparison_page(const RunComparison& comparison);

/// Returns text such as "1.52×", or an empty string if there is no factor.
std::string factor_text(std::optional<double> factor);

/// Returns text such as "1.52× (0.81× with transfers) on 12 cases".
std::string mean_text(const MeanSpeedUp& mean);

/// Says which processor is fastest, and by how much. The text is empty if there is only one.
std::string fastest_text(const RunComparison& comparison);

/// Returns the speed-up for each number of threads, such as "1.80× on 2, 3.10× on 4".
std::string thread_curve_text(const std::vector<ScalePoint>& curve);

}  // namespace pixbench
