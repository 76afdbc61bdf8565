#pragma once

#include <cmath>
#include <optional>

#include "harness/model/history.h"

namespace pixbench {

/// The logarithm of the smallest ratio that counts as a slowdown.
inline double least_slowdown() { return std::log1p(default_threshold); }

/// Chains a series' links, and finds its creeps.
void find_creeps(Series& series, const History& history);

/// Returns what the gates of one chain measured over the step's commits, if they cover them.
std::optional<PairedChange> paired_change_over(const Step& step, const Series& series,
                                               const History& history);

}  // namespace pixbench
