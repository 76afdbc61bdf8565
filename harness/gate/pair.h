#pragma once

#include <optional>
#include <random>

#include "harness/driver/arena.h"
#include "harness/driver/roster.h"
#include "reports/gate/gate.h"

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

struct PairResult {
  Outcome base;
  Outcome candidate;
  /// Only if both sides were right, before and after.
  std::optional<PairTimes> times;
  std::string clock = "wall";
  /// A side was ready, but the reference gave nothing to check it against.
  bool unjudged = false;
};

/// Starts a fresh process for each side, on the same fresh pages and the same CPUs. It checks each,
/// has them take shuffled turns, and checks each again. If one cannot run, the other is still
/// checked.
PairResult run_pair(const Side& base, const Side& candidate, Arena& arena, CacheState cache,
                    std::mt19937_64& random);

}  // namespace pixbench
