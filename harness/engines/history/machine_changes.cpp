#include "harness/engines/history/machine_changes.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>

#include "harness/engines/history/chains.h"
#include "harness/stats/summary.h"

namespace pixbench {
namespace {

constexpr std::ptrdiff_t commits_on_each_side = 5;
/// Noise may hide the move of a few series.
constexpr double least_share_moved = 0.8;

/// Returns the logarithm of the ratio of the medians after and before a step, if there are both.
std::optional<double> move_across(const Step& step, const Series& series,
                                  double CommitTime::*figure) {
  const std::vector<CommitTime>& commits = series.commit_times;
  const auto median_of = [&](auto first, const auto& last) {
    std::vector<double> values;
    for (; first != last && std::ssize(values) < commits_on_each_side; ++first) {
      if (first->method != step.method) break;
      if ((*first).*figure > 0) values.push_back((*first).*figure);
    }
    return values.empty() ? 0 : summarise(values).median;
  };
  const double before = median_of(std::reverse_iterator(std::ranges::upper_bound(
                                      commits, step.surely_before, {}, &CommitTime::first_entry)),
                                  commits.rend());
  const double after =
      median_of(std::ranges::lower_bound(commits, step.surely_after, {}, &CommitTime::last_entry),
                commits.end());
  return before > 0 && after > 0 ? std::optional(std::log(after / before)) : std::nullopt;
}

/// Returns the logarithm of the most that the machine explains, in the step's direction.
double machine_move(const Step& step, const std::vector<Series*>& neighbours) {
  const double direction = step.ratio() > 1 ? 1 : -1;
  std::vector<double> moves, references, floors;
  for (const Series* series : neighbours) {
    const std::optional<double> move = move_across(step, *series, &CommitTime::best_s);
    if (!move) continue;
    moves.push_back(direction * *move);
    if (series->subject.role == "reference") references.push_back(moves.back());
    if (const std::optional<double> floor = move_across(step, *series, &CommitTime::floor_s))
      floors.push_back(direction * *floor);
  }
  // A mistake here would silence an alarm, so it takes both a reference and a tuned variant.
  if (references.empty() || references.size() == moves.size()) return 0;
  const double least = std::max(least_slowdown() / 2, summarise(moves).median / 3);
  const auto moved = std::ranges::count_if(moves, [&](double move) { return move >= least; });
  if (static_cast<double>(moved) < least_share_moved * static_cast<double>(moves.size())) return 0;
  double most = 0;
  for (const std::vector<double>* witnesses : {&references, &floors}) {
    if (witnesses->empty()) continue;
    if (summarise(*witnesses).median < least) return 0;
    most = std::max(most, summarise(*witnesses).median);
  }
  // A machine affects kernels unequally, but a far larger step has a cause of its own.
  return 2 * most + least_slowdown();
}

}  // namespace

void find_machine_changes(History& history) {
  std::map<std::size_t, std::vector<Series*>> places;
  for (Series& series : history.series) places[series.place].push_back(&series);
  for (const auto& [place, neighbours] : places) {
    std::map<std::tuple<std::size_t, std::size_t, TimingMethod, bool>, double> explained;
    for (Series* series : neighbours) {
      for (Step& step : series->steps) {
        const auto [known, is_new] = explained.try_emplace(
            {step.surely_before, step.surely_after, step.method, step.ratio() > 1});
        if (is_new) known->second = machine_move(step, neighbours);
        if (step.cause == Step::Cause::commit && !series->build_changed_at(step) &&
            std::abs(std::log(step.ratio())) <= known->second)
          step.cause = Step::Cause::machine;
      }
    }
  }
}

}  // namespace pixbench
