#pragma once

#include <set>
#include <string>
#include <vector>

#include "harness/driver/commands.h"
#include "harness/gate/pair.h"

namespace pixbench {

/// One variant on one case.
struct Trial : Contest {
  Side base;
  Side candidate;
  CacheState cache = CacheState::warm;
};

/// Trials that can share buffers and expected outputs.
using TrialGroup = std::vector<Trial>;

/// What a gate of workers is to decide.
struct Docket {
  std::vector<VariantInfo> base_variants;
  std::vector<VariantInfo> variants;
  std::vector<Case> cases;
  /// Of this shard only.
  std::vector<TrialGroup> groups;
  /// The trials, in all shards, that could raise a false alarm.
  std::int64_t compared = 0;
  /// Of what may make a comparison unfair, or an acceptance void.
  std::set<std::string> warnings;
};

/// The trials point into the rosters. Prints notices. Throws `InputError`.
Docket make_docket(const GateCommand& command, const Roster& base, const Roster& candidate);

}  // namespace pixbench
