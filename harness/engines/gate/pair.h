#pragma once

#include <random>

#include "harness/engines/gate/comparison.h"
#include "harness/measure/case_buffers.h"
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

/// Starts a fresh process for each side, on the same fresh pages and the same CPUs. It checks each,
/// times them in rounds of shuffled order, and checks each again. If one side cannot run, the other
/// is still checked.
PairResult run_worker_pair(const Side& base, const Side& candidate, CaseBuffers& buffers,
                           std::mt19937_64& random);

}  // namespace pixbench
