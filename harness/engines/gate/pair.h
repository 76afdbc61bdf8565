#pragma once

#include <functional>
#include <random>

#include "harness/engines/gate/comparison.h"
#include "harness/measure/unseen_inputs.h"
#include "harness/measure/worker_set.h"

namespace pixbench {

/// One build's variant on a case.
struct Side {
  const WorkerSet* workers = nullptr;
  /// This is null if the build lacks the variant. The outcome in `config` then says so.
  const VariantInfo* variant = nullptr;
  /// This case has only the parameters that this build knows.
  Case the_case;
  RunConfig config;
};

/// What the two processes of a pair share. It is drawn anew for each pair.
struct PairPlacement {
  std::vector<int> cpus;
  int heap_offset = 0;
  /// The side that starts first.
  std::size_t first = 0;
};

/// Also moves the buffers to fresh pages.
PairPlacement place_pair(const Side& base, const Side& candidate, CaseBuffers& buffers,
                         std::mt19937_64& random);

/// Returns the case's pool of unseen inputs, and makes it on first use.
using UnseenInputSource = std::function<const UnseenInputs&()>;

/// Starts a fresh process for each side, on the same fresh pages and the same CPUs. It checks each,
/// times them in rounds of shuffled order, and checks each again. If one side cannot run, the other
/// is still checked. If `unseen` is set, each round has an input of its own from there. The first
/// pair also looks for a cache in the candidate.
PairResult run_worker_pair(const Side& base, const Side& candidate, CaseBuffers& buffers,
                           const UnseenInputSource& unseen, bool is_first, std::mt19937_64& random);

/// Runs each knob's trial once, and gives both sides its choice for all their pairs. The base
/// chooses first, but only for the same variant. A default that follows from a rule stays each
/// side's own, since it is gated code.
void settle_knob_trials(Side& base, Side& candidate);

/// Puts one side through all checks in a fresh process, and discards the times.
Outcome check_alone(const Side& side, CaseBuffers& buffers);

}  // namespace pixbench
