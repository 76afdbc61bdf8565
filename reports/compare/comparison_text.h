// The words with which both the terminal and the page show a comparison.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/model/run_comparison.h"

namespace pixbench {

/// Returns text such as "1.52× (1.41 to 1.64)", "1.03× (0.95 to 1.12), too close to call", or
/// "1.5×" if no error is known. It is empty if there is no speed-up.
std::string speed_up_text(const std::optional<SpeedUp>& speed_up);

/// Returns text such as "1.5× (0.81× with transfers) on 12 cases".
std::string mean_text(const MeanSpeedUp& mean);

/// Says which processor is fastest, and by how much. The text is empty if there is only one.
std::string fastest_text(const RunComparison& comparison);

/// Says which runs have no repeats, or else what the intervals are.
std::string error_text(const RunComparison& comparison);

/// Says which processor won the case, and why.
std::string win_text(const RunComparison& comparison, const BestRow& row);

/// Returns a row for each part of each score: its label, its part, its figure and a remark.
std::vector<std::vector<std::string>> score_rows(const RunComparison& comparison);

/// Returns the speed-up for each number of threads, such as "1.8× on 2, 3.1× on 4".
std::string thread_curve_text(const std::vector<ScalePoint>& curve);

}  // namespace pixbench
