#pragma once

#include <optional>
#include <vector>

#include "harness/engines/score/timed_case.h"
#include "harness/model/score.h"

namespace pixbench {

/// Runs the cases in turn, without a pause, for at least this long. If one fails, this puts that in
/// its result and returns nothing.
std::optional<SustainedLoad> sustain_load(const std::vector<TimedCase*>& cases, double seconds,
                                          Progress& progress);

/// Compares the last third of at least six cycles with the first three.
SustainedLoad judge_cycles(std::vector<Cycle> cycles);

}  // namespace pixbench
