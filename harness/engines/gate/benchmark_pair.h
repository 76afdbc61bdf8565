#pragma once

#include <array>
#include <random>

#include "harness/engines/gate/benchmark_program.h"
#include "harness/engines/gate/comparison.h"

namespace pixbench {

/// Times one benchmark in the base and the candidate, in the same way on both sides.
///
/// Google Benchmark reports the mean over a repetition's iterations, and chooses their number from
/// its first call of the benchmark's function. Set-up inside the timed loop spoils both. A warm-up
/// call absorbs set-up that a process pays once. Set-up that every call pays shows as one iteration
/// alone costing far more than each further one. A pair then also times one iteration alone, and
/// subtracts it from a longer repetition.
class BenchmarkPair {
 public:
  struct Side {
    const BenchmarkProgram* program = nullptr;
    /// This is null if the program lacks the benchmark.
    const BenchmarkProgram::Benchmark* benchmark = nullptr;
  };

  /// Runs a few processes of each side, to choose the method. The base is side 0.
  BenchmarkPair(const std::array<Side, 2>& sides, double min_time_s, std::mt19937_64& random);

  /// Runs each side in a fresh process.
  PairResult run(std::mt19937_64& random);

  /// Runs one side in a fresh process, for at least as long as its pairs do.
  BenchmarkTimes run_side(std::size_t side, BenchmarkProgram::Settings settings,
                          std::mt19937_64& random);

  /// Returns what that side's report said of its program, or nothing if it gave no report.
  [[nodiscard]] const BenchmarkContext& context(std::size_t side) const {
    return sides_[side].context;
  }

  /// Returns true if the times have the first iteration of each repetition subtracted.
  [[nodiscard]] bool subtracts_set_up() const { return subtracted_; }

  /// Returns true if the candidate reports only aggregates, in which an error can hide.
  [[nodiscard]] bool hides_repetitions() const { return sides_[1].aggregates_only; }

 private:
  struct ProbedSide : Side {
    Outcome outcome;
    BenchmarkContext context;
    /// The library compares the minimum time with a sum over this many threads.
    int summed_threads = 1;
    double extra_time_s = 0;
    /// This is how long one warm call of the function takes at least, on and off the clock.
    double call_s = 0;
    /// This is the time of one iteration alone if much of that is set-up, and otherwise 0.
    double iteration_with_set_up_s = 0;
    bool aggregates_only = false;

    /// Records a failure in `outcome`, and runs nothing once there is one.
    BenchmarkProgram::Timing time(BenchmarkProgram::Settings settings, std::mt19937_64& random);
    void probe(double min_time_s, std::mt19937_64& random);
    void probe_set_up(double alone_s, double min_time_s, std::mt19937_64& random);
  };

  std::array<ProbedSide, 2> sides_;
  BenchmarkProgram::Settings settings_;
  bool has_set_up_ = false;
  bool subtracted_ = false;
};

}  // namespace pixbench
