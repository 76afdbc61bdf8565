#pragma once

#include <vector>

#include "harness/engines/gate/pair_profiler.h"

namespace pixbench {

/// Lists what differs between the two sides in how they were built and how they ran.
std::vector<SideDifference> differences_between(const std::array<SideConditions, 2>& conditions,
                                                const ProfiledPair& sides, Binaries& binaries);

}  // namespace pixbench
