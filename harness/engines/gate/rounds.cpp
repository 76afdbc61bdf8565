#include "harness/engines/gate/rounds.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "harness/base/text.h"
#include "harness/measure/paired_round.h"
#include "harness/stats/summary.h"

namespace pixbench {
namespace {

// Checks take longer on an output that is not in the cache or not exact, a process with more
// threads resumes more slowly, and a faster kernel makes more calls while it warms up.
constexpr double untimed_factor = 3;
constexpr double untimed_slack_s = 1e-3;
constexpr double untimed_slack_per_call_s = 2e-6;
// An older worker does not watch its outputs for late writes, which takes up to this long.
constexpr double output_watch_s = 2e-3;

}  // namespace

/// Most noise changes from call to call, so more rounds average it out as well as more pairs do.
/// The rounds get a little more time than it took to start and check the pair.
Pace pace_for(double call_s, double setup_s, double untimed_s) {
  const double rounds_s = std::clamp(2 * setup_s, 0.05, 0.25);
  if (call_s > longest_warmed_call_s) return {2, {1, false}};
  if (call_s > 0.02) return {6, {1, false}};
  // A paused process resumes with cold caches and sleeping threads, so a short call needs a
  // warm-up.
  if (call_s < 0.2e-3) return {8, {2, true}};
  const double round_s = 2 * (2 * call_s + untimed_s);
  return {2 * std::clamp(static_cast<int>(rounds_s / (2 * round_s)), 3, 16), {2, false}};
}

std::optional<Rounds> time_rounds(const RunnerPair& runners, const Pace& pace,
                                  std::mt19937_64& random,
                                  const std::function<void(int)>& before_round) {
  std::vector<int> goes_first(pace.rounds);
  std::fill_n(goes_first.begin(), pace.rounds / 2, 1);
  std::shuffle(goes_first.begin(), goes_first.end(), random);

  Rounds rounds;
  std::array<std::vector<double>, 2> blocks_s;
  std::vector<double> log_ratios;
  for (int round = 0; round < pace.rounds; ++round) {
    if (before_round) before_round(round);
    const auto best_s = paired_round(runners, goes_first[round], pace.block);
    if (!best_s) return std::nullopt;
    for (const int side : {0, 1}) {
      blocks_s[side].push_back((*best_s)[side]);
      rounds.untimed_s[side].push_back(runners[side]->untimed_s());
    }
    rounds.most_calls_in_block =
        std::max(rounds.most_calls_in_block, runners[1]->calls_in_last_block());
    log_ratios.push_back(std::log((*best_s)[1] / (*best_s)[0]));
  }
  rounds.times = {std::exp(summarise(log_ratios).median), summarise(blocks_s[0]).best,
                  summarise(blocks_s[1]).best};
  return rounds;
}

std::string untimed_work_anomaly(const Rounds& rounds, bool base_checks_calls) {
  const double base_s = summarise(rounds.untimed_s[0]).median;
  const double candidate_s = summarise(rounds.untimed_s[1]).best;
  const double slack_s = untimed_slack_s + (base_checks_calls ? 0 : output_watch_s) +
                         untimed_slack_per_call_s * static_cast<double>(rounds.most_calls_in_block);
  if (candidate_s <= untimed_factor * base_s + slack_s) return {};
  return fmt::format(
      "every block took at least {} longer by the driver's clock than its samples add up to, where "
      "the base's took {}",
      time_text(candidate_s), time_text(base_s));
}

}  // namespace pixbench
