#pragma once

#include <vector>

#include "harness/driver/roster.h"

namespace pixbench {

/// The limits of the CPU, and of each card, on which a result that counts its arithmetic was timed.
/// One that cannot be measured is left out.
std::vector<Roof> measure_roofs(const Roster& roster, const std::vector<Result>& results);

}  // namespace pixbench
