#pragma once

#include <optional>

#include "harness/model/history.h"

namespace pixbench {

/// Finds a series' commit times, steps and marks.
void find_steps(Series& series, const History& history);

/// Returns a slowdown of the newest commits that is far beyond the noise, if they are still too few
/// to make a step.
std::optional<Step> unconfirmed_step(const Series& series);

}  // namespace pixbench
