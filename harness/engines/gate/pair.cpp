#include "harness/engines/gate/pair.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "harness/base/stopwatch.h"
#include "harness/measure/paired_round.h"
#include "harness/platform/host.h"
#include "harness/stats/summary.h"

namespace pixbench {
namespace {

// A call this long needs no warm-up beyond its check.
constexpr double slow_call_s = 0.25;

struct Pace {
  /// This is even, so that each side goes first in half of the rounds.
  int rounds;
  SampleBlock block;
};

/// Most noise changes from call to call, so more rounds average it out as well as more pairs do.
/// The rounds get a little more time than it took to start and check the pair.
Pace pace_for(double call_s, double setup_s) {
  const double rounds_s = std::clamp(2 * setup_s, 0.05, 0.25);
  if (call_s > slow_call_s) return {2, {1, false}};
  if (call_s > 0.02) return {6, {1, false}};
  // A paused process resumes with cold caches and sleeping threads, so a short call needs a
  // warm-up.
  if (call_s < 0.2e-3) return {8, {2, true}};
  return {2 * std::clamp(static_cast<int>(rounds_s / (8 * call_s)), 3, 16), {2, false}};
}

/// Picks consecutive CPUs of the affinity mask, starting at a random one for each pair.
std::vector<int> pick_cpus(int count, std::mt19937_64& random) {
  std::vector<int> cpus = allowed_cpus();
  std::rotate(cpus.begin(), cpus.begin() + static_cast<std::ptrdiff_t>(random() % cpus.size()),
              cpus.end());
  cpus.resize(std::min<std::size_t>(cpus.size(), count));
  return cpus;
}

VariantRunner runner_for(const Side& side, CaseBuffers& buffers, const std::vector<int>& cpus,
                         int heap_offset) {
  RunConfig config = side.config;
  config.heap_offset = heap_offset;
  if (!config.outcome.ok()) return {nullptr, "", side.the_case, config, buffers};
  std::unique_ptr<WorkerProcess> process = side.workers->process_for(*side.variant);
  // A device's driver has threads of its own, so it gets all the CPUs.
  if (config.execution.device() == nullptr) process->confine_to(cpus);
  return {std::move(process), side.variant->name, side.the_case, config, buffers};
}

/// The base is runner 0.
std::optional<PairTimes> time_rounds(const std::array<VariantRunner*, 2>& runners, const Pace& pace,
                                     std::mt19937_64& random) {
  std::vector<int> goes_first(pace.rounds);
  std::fill_n(goes_first.begin(), pace.rounds / 2, 1);
  std::shuffle(goes_first.begin(), goes_first.end(), random);

  std::array<std::vector<double>, 2> blocks_s;
  std::vector<double> log_ratios;
  for (const int first : goes_first) {
    const auto best_s = paired_round(runners, first, pace.block);
    if (!best_s) return std::nullopt;
    for (const int side : {0, 1}) blocks_s[side].push_back((*best_s)[side]);
    log_ratios.push_back(std::log((*best_s)[1] / (*best_s)[0]));
  }
  return PairTimes{std::exp(summarise(log_ratios).median), summarise(blocks_s[0]).best,
                   summarise(blocks_s[1]).best};
}

}  // namespace

PairResult run_worker_pair(const Side& base, const Side& candidate, CaseBuffers& buffers,
                           std::mt19937_64& random) {
  const Stopwatch setup;
  if (buffers.in_driver().has_expected()) buffers.in_driver().workload()->move_to_fresh_pages();
  const std::vector<int> cpus =
      pick_cpus(std::max(base.config.execution.cpus(), candidate.config.execution.cpus()), random);
  const auto heap_offset = static_cast<int>(random() % 256 * 16);
  const std::size_t first = random() % 2;

  VariantRunner old_side = runner_for(base, buffers, cpus, heap_offset);
  VariantRunner new_side = runner_for(candidate, buffers, cpus, heap_offset);
  const std::array sides{&old_side, &new_side};
  const std::array in_order{sides[first], sides[1 - first]};
  for (VariantRunner* side : in_order) side->start();

  std::optional<PairTimes> times;
  if (old_side.outcome().ok() && new_side.outcome().ok()) {
    for (VariantRunner* side : in_order) {
      if (side->quickest_call_s() <= slow_call_s) side->sample({.warm_up = false});
    }
    const double slower_s = std::max(old_side.quickest_call_s(), new_side.quickest_call_s());
    times = time_rounds(sides, pace_for(slower_s, setup.seconds()), random);
  } else {
    // A bug that depends on what a kernel left in its scratch memory shows only in later calls.
    new_side.sample({.count = 3, .warm_up = false});
  }
  for (VariantRunner* side : in_order) side->finish();

  PairResult pair{old_side.outcome(), new_side.outcome(), times, new_side.clock(),
                  buffers.in_driver().reference_failed()};
  if (times && old_side.clock() != new_side.clock())
    pair.base = Outcome::decline("its clock is " + old_side.clock() + ", not " + new_side.clock());
  if (!pair.base.ok() || !pair.candidate.ok()) pair.times.reset();
  return pair;
}

}  // namespace pixbench
