#pragma once

#include <memory>

#include "harness/engines/gate/pair.h"
#include "harness/engines/gate/pair_profiler.h"

namespace pixbench {

/// The arguments must outlive the result. Throws `CannotProfile`.
std::unique_ptr<PairProfiler> make_worker_pair_profiler(const Side& base, const Side& candidate,
                                                        CaseBuffers& buffers, Profiler& profiler);

}  // namespace pixbench
