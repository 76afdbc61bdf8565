// Matches the variants and cases of two sets of workers.

#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "harness/engines/gate/gate_options.h"
#include "harness/engines/gate/pair.h"

namespace pixbench {

/// One variant on one case.
struct WorkerComparison : Comparison {
  Side base;
  Side candidate;
  /// True if the base is another build, with the same revision of the algorithm, and can plan the
  /// case. Its reference and tolerance then judge both sides.
  bool base_sets_rules = false;
};

/// Comparisons that can share buffers and expected outputs.
using ComparisonGroup = std::vector<WorkerComparison>;

struct MatchedWorkers {
  /// These two lists pair up by position.
  std::vector<VariantInfo> base_variants;
  std::vector<VariantInfo> variants;
  std::vector<Case> cases;
  /// These are the comparisons of this shard only.
  std::vector<ComparisonGroup> groups;
  /// The number of comparisons, in all shards, that could raise a false alarm.
  std::int64_t compared = 0;
  /// These warn of anything that may make a comparison unfair, and of `--accept-if-present` filters
  /// that match nothing.
  std::set<std::string> warnings;
};

/// The returned comparisons hold pointers into the two worker sets. Throws `InputError`.
MatchedWorkers match_workers(GateOptions options, const WorkerSet& base, const WorkerSet& candidate,
                             Progress& progress);

}  // namespace pixbench
