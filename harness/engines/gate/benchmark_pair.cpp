#include "harness/engines/gate/benchmark_pair.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "harness/platform/host.h"
#include "harness/stats/summary.h"

namespace pixbench {
namespace {

constexpr double most_repetitions = 5;
/// The repetitions of one process take at most this long together, unless there is only one.
constexpr double repetitions_budget_s = 0.5;
/// The timeout holds for a process that calls the function once. A later process makes more calls,
/// so it gets this multiple of the first one's duration in addition.
constexpr double extra_time_factor = 30;

/// Set-up counts if it exceeds both this share of the minimum time and this many iterations. Cold
/// caches and a busy machine can add less than that to any first iteration.
constexpr double set_up_share_of_min_time = 0.25;
constexpr double set_up_iterations = 2;
/// An early call that takes this many times as long as a later one includes set-up.
constexpr double early_call_multiple = 10;
/// These are minimum times, as multiples of the time of one iteration alone. The first is just
/// enough to get a second iteration, and the second keeps the noise of the subtraction small.
constexpr double probing_multiple = 1.5;
constexpr double subtracting_multiple = 4;
constexpr int repetitions_of_one_iteration = 3;

/// The library adds these parts to the name of a benchmark that ignores `--benchmark_min_time`.
bool sets_own_length(const std::string& name) {
  return name.find("/iterations:") != std::string::npos ||
         name.find("/min_time:") != std::string::npos;
}

/// Every version sums CPU time over threads, but only 1.9 and later sum real and manual time.
int summed_threads_of(const BenchmarkProgram::Timing& timing) {
  const bool is_averaged = timing.context.divides_by_threads &&
                           timing.times.name.find("_time/threads:") != std::string::npos;
  return is_averaged ? 1 : timing.times.threads;
}

double least_s(const BenchmarkTimes& times) { return summarise(times.samples_s).best; }

/// Returns the time of each iteration after the first, from the mean of them all.
double without_first_iteration(double mean_s, double iterations, double first_s) {
  const double rest_s = mean_s * iterations - first_s;
  return iterations > 1 && rest_s > 0 ? rest_s / (iterations - 1) : mean_s;
}

}  // namespace

BenchmarkProgram::Timing BenchmarkPair::ProbedSide::time(BenchmarkProgram::Settings settings,
                                                         std::mt19937_64& random) {
  if (!outcome.ok()) return {};
  settings.min_time_s *= summed_threads;
  settings.extra_time_s = extra_time_s;
  BenchmarkProgram::Timing timing = program->run(*benchmark, settings, random);
  outcome = timing.times.outcome;
  if (timing.times.aggregates_only && !std::exchange(aggregates_only, true) &&
      program->logs_a_skip(*benchmark, settings)) {
    outcome = {Status::crashed,
               "a repetition had an error or a skip, which its aggregates leave out"};
  }
  return timing;
}

void BenchmarkPair::ProbedSide::probe(double min_time_s, std::mt19937_64& random) {
  // This process has no warm-up, whose errors the library would discard. It has no repetitions
  // either, because the library may crash when only some of them report an error.
  const BenchmarkProgram::Timing cold = time({.warm_up = false}, random);
  context = cold.context;
  summed_threads = summed_threads_of(cold);
  extra_time_s = std::floor(extra_time_factor * cold.process_s);

  const BenchmarkProgram::Timing warm = time({}, random);
  if (!outcome.ok()) return;
  const double timed_s = least_s(warm.times) * std::max(warm.times.iterations, 1.0);
  call_s = std::max(timed_s, warm.process_s - cold.process_s);
  if (!sets_own_length(benchmark->name) && warm.times.iterations <= 1)
    probe_set_up(timed_s, min_time_s, random);
}

void BenchmarkPair::ProbedSide::probe_set_up(double alone_s, double min_time_s,
                                             std::mt19937_64& random) {
  if (alone_s < set_up_share_of_min_time * min_time_s) return;
  const BenchmarkTimes longer = time({.min_time_s = probing_multiple * alone_s}, random).times;
  if (!outcome.ok()) return;
  const auto is_much_set_up = [&] {
    const double further_s = without_first_iteration(least_s(longer), longer.iterations, alone_s);
    return alone_s - further_s >
           std::max(set_up_share_of_min_time * min_time_s, set_up_iterations * further_s);
  };
  if (!is_much_set_up()) return;
  // One disturbed process must not choose the slower method.
  const BenchmarkTimes again = time({.repetitions = repetitions_of_one_iteration}, random).times;
  if (!outcome.ok()) return;
  // Set-up may also end after the first few calls, and the minimum time must then outlast it.
  const double early_s = again.samples_s.front();
  const bool has_ended = early_s > early_call_multiple * least_s(again);
  alone_s = std::min(alone_s, has_ended ? early_s : least_s(again));
  if (is_much_set_up()) iteration_with_set_up_s = alone_s;
}

BenchmarkPair::BenchmarkPair(const std::array<Side, 2>& sides, double min_time_s,
                             std::mt19937_64& random)
    : sides_{{{sides[0]}, {sides[1]}}}, settings_{.min_time_s = min_time_s} {
  double repetition_s = min_time_s;
  double fewest_repetitions = 1;
  for (ProbedSide& side : sides_) {
    if (side.benchmark == nullptr) side.outcome = Outcome::decline("it has no such benchmark");
    side.probe(min_time_s, random);
    has_set_up_ |= side.iteration_with_set_up_s > 0;
    settings_.min_time_s =
        std::max(settings_.min_time_s, subtracting_multiple * side.iteration_with_set_up_s);
    repetition_s = std::max({repetition_s, settings_.min_time_s, side.call_s});
    if (!side.program->can_warm_up()) fewest_repetitions = 2;
  }
  settings_.repetitions = static_cast<int>(
      std::clamp(repetitions_budget_s / repetition_s, fewest_repetitions, most_repetitions));
  // A side without set-up also runs for the longer minimum time.
  if (has_set_up_) {
    sides_[0].extra_time_s = sides_[1].extra_time_s =
        std::max(sides_[0].extra_time_s, sides_[1].extra_time_s);
  }
}

BenchmarkTimes BenchmarkPair::run_side(std::size_t side, BenchmarkProgram::Settings settings,
                                       std::mt19937_64& random) {
  settings.min_time_s = std::max(settings.min_time_s, settings_.min_time_s);
  BenchmarkTimes times = sides_[side].time(std::move(settings), random).times;
  times.outcome = sides_[side].outcome;
  return times;
}

PairResult BenchmarkPair::run(std::mt19937_64& random) {
  // Speed varies far more between cores than over time, so both sides start on the same core. They
  // are not pinned to it, because a benchmark may use threads.
  const std::vector<int> cpus = allowed_cpus();
  settings_.first_cpu = cpus[random() % cpus.size()];
  const std::size_t first = random() % 2;
  std::array<BenchmarkTimes, 2> times;
  std::array<BenchmarkTimes, 2> alone;
  for (const std::size_t side : {first, 1 - first}) {
    times[side] = sides_[side].time(settings_, random).times;
    if (!has_set_up_ || times[side].aggregates_only) continue;
    const BenchmarkProgram::Settings one_iteration{.repetitions = repetitions_of_one_iteration,
                                                   .first_cpu = settings_.first_cpu};
    alone[side] = sides_[side].time(one_iteration, random).times;
  }
  PairResult pair{sides_[0].outcome, sides_[1].outcome};
  if (!pair.base.ok() || !pair.candidate.ok()) return pair;

  // Aggregates give neither the fastest repetition nor its iterations.
  const bool aggregates_only = times[0].aggregates_only || times[1].aggregates_only;
  subtracted_ = has_set_up_ && !aggregates_only;
  const auto iteration_s = [&](std::size_t side) {
    const Summary summary = summarise(times[side].samples_s);
    if (aggregates_only) return summary.median;
    if (!subtracted_) return summary.best;
    return without_first_iteration(summary.best, times[side].iterations, least_s(alone[side]));
  };
  pair.times = {iteration_s(1) / iteration_s(0), iteration_s(0), iteration_s(1)};
  return pair;
}

}  // namespace pixbench
