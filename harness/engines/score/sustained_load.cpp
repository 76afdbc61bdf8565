#include "harness/engines/score/sustained_load.h"

#include <algorithm>
#include <cmath>
#include <list>

#include <fmt/format.h>

#include "harness/base/stopwatch.h"
#include "harness/base/text.h"
#include "harness/platform/energy.h"
#include "harness/stats/summary.h"

namespace pixbench {
namespace {

// A block is long beside the driver's checks between blocks, and a cycle is short beside the tens
// of seconds for which a CPU may exceed its lasting power limit.
constexpr double block_s = 0.25;
constexpr double most_block_samples = 2000;
constexpr std::size_t first_cycles = 3;
constexpr double least_slowing = 0.02;

/// Returns nothing if a variant failed.
std::optional<Cycle> run_cycle(const std::vector<TimedCase*>& cases,
                               std::list<VariantRunner>& runners) {
  std::vector<double> rates;
  std::vector<double> energies;
  auto runner = runners.begin();
  for (const TimedCase* timed : cases) {
    runner->forget_samples();
    const double count = std::clamp(block_s / runner->quickest_call_s(), 3.0, most_block_samples);
    EnergyMeter meter;
    const Stopwatch elapsed;
    const std::optional<Measurement> measured =
        (runner++)->sample({.count = static_cast<int>(count), .warm_up = false});
    if (!measured) return std::nullopt;
    // Some CPUs throttle by stopping now and then, which the best sample would miss.
    const double rate = timed->result.pixels() / 1e6 / summarise(measured->samples_s).median;
    rates.push_back(std::log(rate));
    if (const std::optional<double> joules = meter.take_joules(); joules && !timed->result.device)
      energies.push_back(std::log(*joules / elapsed.seconds() / rate));
  }
  Cycle cycle{.score = std::exp(mean_of(rates).centre)};
  if (energies.size() == rates.size())
    cycle.joules_per_megapixel = std::exp(mean_of(energies).centre);
  return cycle;
}

}  // namespace

SustainedLoad judge_cycles(std::vector<Cycle> cycles) {
  const std::size_t last_cycles = std::max(first_cycles, cycles.size() / 3);
  std::vector<double> first;
  std::vector<double> last;
  std::vector<double> energies;
  for (std::size_t index = 0; index < cycles.size(); ++index) {
    if (index < first_cycles) first.push_back(std::log(cycles[index].score));
    if (index + last_cycles < cycles.size()) continue;
    last.push_back(std::log(cycles[index].score));
    if (const std::optional<double> joules = cycles[index].joules_per_megapixel)
      energies.push_back(std::log(*joules));
  }
  // The first cycles may differ because the machine is warming, which is no error. So they are
  // taken to be as noisy as the last ones.
  Estimate change = mean_of(last);
  change.centre -= mean_of(first).centre;
  change.standard_error *= std::sqrt(1 + static_cast<double>(last_cycles) / first_cycles);
  SustainedLoad load{std::move(cycles), std::exp(change.centre), interval_of(change).value()};
  load.slows = load.interval[1] < 1 && load.ratio < 1 - least_slowing;
  if (!energies.empty()) load.joules_per_megapixel = std::exp(mean_of(energies).centre);
  return load;
}

std::optional<SustainedLoad> sustain_load(const std::vector<TimedCase*>& cases, double seconds,
                                          Progress& progress) {
  std::list<VariantRunner> runners;
  for (const TimedCase* timed : cases) {
    VariantRunner& runner = runners.emplace_back(timed->fresh_runner(timed->config));
    runner.start();
    runner.sample({.count = 3});
  }
  std::vector<Cycle> cycles;
  const Stopwatch elapsed;
  while (elapsed.seconds() < seconds || cycles.size() < 2 * first_cycles) {
    std::optional<Cycle> cycle = run_cycle(cases, runners);
    if (!cycle) break;
    cycle->end_s = elapsed.seconds();
    progress.status(fmt::format("Under load for {}: {} MP/s", duration_text(cycle->end_s),
                                three_digits(cycle->score)));
    cycles.push_back(*cycle);
  }
  bool all_passed = true;
  auto runner = runners.begin();
  for (TimedCase* timed : cases) {
    runner->finish();
    timed->result.outcome = (runner++)->outcome();
    all_passed &= timed->result.outcome.ok();
  }
  return all_passed ? std::optional(judge_cycles(std::move(cycles))) : std::nullopt;
}

}  // namespace pixbench
