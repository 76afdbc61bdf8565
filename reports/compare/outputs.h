#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reports/compare/comparison.h"

namespace pixbench {

/// For the terminal.
std::string comparison_table(const SideBySide& comparison);

/// As compare.schema.json describes it.
std::string comparison_json(const SideBySide& comparison);

/// A line for each variant and case.
std::string comparison_csv(const SideBySide& comparison);

/// One printable page that needs no other file and no network.
std::string comparison_page(const SideBySide& comparison);

/// As "1.52×", or empty.
std::string factor_text(std::optional<double> factor);

/// As "1.52× (0.81× with transfers) on 12 cases".
std::string mean_text(const MeanSpeedUp& mean);

/// Which contender is fastest, and by how much. Empty if there is only one.
std::string lead_text(const SideBySide& comparison);

/// As "1.80× on 2, 3.10× on 4".
std::string thread_curve_text(const std::vector<ScalePoint>& curve);

}  // namespace pixbench
