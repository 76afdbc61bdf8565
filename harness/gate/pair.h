#pragma once

#include <optional>
#include <random>

#include "harness/driver/arena.h"
#include "harness/driver/roster.h"
#include "harness/gate/contest.h"

namespace pixbench {

/// One build's variant on a case.
struct Side {
  const Roster* roster = nullptr;
  /// Null if the build lacks it. The entry then says so.
  const VariantInfo* variant = nullptr;
  /// With only the parameters that this build knows.
  Case the_case;
  Entry entry;
};

/// Starts a fresh process for each side, on the same fresh pages and the same CPUs. It checks each,
/// has them take shuffled turns, and checks each again. If one cannot run, the other is still
/// checked.
PairResult run_pair(const Side& base, const Side& candidate, Arena& arena, CacheState cache,
                    std::mt19937_64& random);

}  // namespace pixbench
