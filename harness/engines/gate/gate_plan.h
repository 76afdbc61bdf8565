#pragma once

#include <cstdint>
#include <memory>
#include <random>
#include <vector>

#include "harness/base/stopwatch.h"
#include "harness/engines/gate/comparison.h"
#include "harness/engines/gate/gate_options.h"
#include "harness/engines/gate/pair_profiler.h"
#include "harness/measure/progress.h"

namespace pixbench {

/// Lists the comparisons that a gate must decide, and runs their pairs of processes.
class GatePlan {
 public:
  virtual ~GatePlan() = default;

  /// Runs one fresh pair of processes for the comparison of that index.
  virtual PairResult run_pair(std::size_t index, std::mt19937_64& random) = 0;

  /// The engine calls this when it moves from that comparison to the next.
  virtual void leave(std::size_t /*index*/) {}

  /// Returns what profiles both sides of a comparison whose pairs have run. It must be destroyed
  /// before the next call. Throws `CannotProfile`, also if starting the sides would take most of
  /// `limit_s`.
  virtual std::unique_ptr<PairProfiler> profile(std::size_t index, Profiler& profiler,
                                                double limit_s) = 0;

  /// The budget counts from the start of planning.
  Stopwatch elapsed;
  /// This holds the gate's metadata, and no verdicts yet.
  Gate gate;
  /// These are the comparisons of this shard only.
  std::vector<Comparison*> comparisons;
  /// The number of comparisons, in all shards, that could raise a false alarm.
  std::int64_t compared = 0;
};

/// The first function plans a gate of pixbench workers, and the second a gate of two Google
/// Benchmark executables. Both throw `InputError` and `Interrupted`.
std::unique_ptr<GatePlan> plan_worker_gate(const GateOptions& options, Progress& progress);
std::unique_ptr<GatePlan> plan_benchmark_gate(const GateOptions& options, Progress& progress);

inline std::unique_ptr<GatePlan> plan_gate(const GateOptions& options, Progress& progress) {
  return (options.gbench ? plan_benchmark_gate : plan_worker_gate)(options, progress);
}

}  // namespace pixbench
