#pragma once

#include <vector>

#include "harness/model/explanation.h"
#include "harness/profile/code_comparison.h"

namespace pixbench {

/// With fewer pairs there is no useful interval.
inline constexpr std::size_t fewest_profiled_pairs = 3;

/// Finds the functions whose time changed, from at least one pair. `ratio` is the slowdown that the
/// gate found. This leaves the explanation's `sampler`, `differences` and `duration_s` alone.
Explanation compare_profiles(const std::vector<ProfiledPair>& pairs, double ratio);

/// Returns true if more pairs are unlikely to change which function comes first.
bool is_settled(const Explanation& explanation);

ProfiledPair pooled(const std::vector<ProfiledPair>& pairs);

}  // namespace pixbench
