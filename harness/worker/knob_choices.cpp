#include "harness/worker/knob_choices.h"

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "harness/base/stopwatch.h"
#include "harness/cases/knobs.h"

namespace pixbench {
namespace {

constexpr int trial_rounds = 4;
// A smaller gain would let noise change the choice from one run to the next.
constexpr double least_trial_gain = 1.05;
constexpr int most_calls_in_turn = 12;
constexpr double turn_s = 7.5e-3;

/// Returns the best time of a value's turn. Its first calls find the caches as the value before
/// left them, and after streaming stores an L3 cache takes several calls to hold the output again.
double time_turn(const std::string& value, const Context::Trial& trial) {
  const Stopwatch turn;
  trial(value);
  double best_s = std::numeric_limits<double>::infinity();
  int calls = 1;
  do {
    const Stopwatch call;
    trial(value);
    best_s = std::min(best_s, call.seconds());
  } while (++calls < most_calls_in_turn && turn.seconds() < turn_s);
  return best_s;
}

std::string run_trial(const Knob& knob, std::size_t usual, const Context::Trial& trial) {
  std::vector<std::vector<double>> seconds(knob.values.size());
  for (int round = 0; round < trial_rounds; ++round) {
    for (std::size_t index = 0; index < seconds.size(); ++index)
      seconds[index].push_back(time_turn(knob.values[index], trial));
  }
  return knob.values[trial_winner(seconds, usual)];
}

}  // namespace

std::size_t trial_winner(const std::vector<std::vector<double>>& seconds, std::size_t usual) {
  const auto best = [&](std::size_t index) {
    return *std::min_element(seconds[index].begin(), seconds[index].end());
  };
  std::size_t winner = usual;
  for (std::size_t index = 0; index < seconds.size(); ++index) {
    if (best(index) * least_trial_gain < best(usual) && best(index) < best(winner)) winner = index;
  }
  return winner;
}

KnobChoices::KnobChoices(std::vector<Knob> declared, KnobValues asked, KnobValues trial_choices)
    : declared_(std::move(declared)),
      asked_(std::move(asked)),
      trial_choices_(std::move(trial_choices)) {}

std::string KnobChoices::choose(const std::string& name, const std::string& usual,
                                const Context::Trial& trial) {
  const Knob* knob = find_knob(declared_, name);
  if (knob == nullptr)
    throw std::invalid_argument(fmt::format("the knob {} is not among the variant's knobs", name));
  const auto usual_place = std::find(knob->values.begin(), knob->values.end(), usual);
  if (usual_place == knob->values.end())
    throw std::invalid_argument(
        fmt::format("the default {} is not among the values of the knob {}", usual, name));

  if (used_.contains(name)) return used_.at(name);
  if (asked_.contains(name)) return used_[name] = asked_.at(name);
  if (!trial) return used_[name] = usual;
  if (!trial_choices_.contains(name) || !has_value(*knob, trial_choices_.at(name)))
    trial_choices_[name] = run_trial(*knob, usual_place - knob->values.begin(), trial);
  return used_[name] = trial_choices_.at(name);
}

}  // namespace pixbench
