// Compares the machine code that two profiles spent their time in.

#pragma once

#include <array>
#include <optional>
#include <string>

#include "harness/model/explanation.h"
#include "harness/profile/attribution.h"

namespace pixbench {

/// The base is side 0.
using ProfiledPair = std::array<TimedStacks, 2>;

/// Returns a naming under which a function has one name in both builds. Functions without a name
/// are matched by their instructions, and the changed ones of a file count as one, called "A or B".
Naming common_naming(const ProfiledPair& sides);

/// Returns whether the function has the same instructions on both sides, or nothing if one lacks
/// it.
std::optional<bool> is_unchanged(const ProfiledPair& sides, const Naming& naming,
                                 const std::string& function);

/// If every hot function and every caller of one has the same instructions on both sides, and one
/// of them has moved, this returns the name and the addresses of the hottest that has. `ratio` is
/// the slowdown, and a large one needs a move within the cache line.
std::optional<SideDifference> moved_hot_code(const ProfiledPair& sides, const Naming& naming,
                                             double ratio);

}  // namespace pixbench
