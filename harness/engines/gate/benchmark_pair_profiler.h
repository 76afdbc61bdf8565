#pragma once

#include <memory>

#include "harness/engines/gate/benchmark_pair.h"
#include "harness/engines/gate/pair_profiler.h"

namespace pixbench {

/// The arguments must outlive the result.
std::unique_ptr<PairProfiler> make_benchmark_pair_profiler(BenchmarkPair& pair, Profiler& profiler);

/// Returns the last spans, cut to `seconds` together. The library calls a benchmark with more and
/// more iterations, and reports only the last call.
std::vector<CallSpan> last_spans(std::vector<CallSpan> spans, double seconds);

}  // namespace pixbench
