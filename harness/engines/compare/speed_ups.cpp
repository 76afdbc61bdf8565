#include "harness/engines/compare/speed_ups.h"

#include <cmath>

#include <fmt/format.h>

#include <pixbench/error.h>

namespace pixbench {
namespace {

/// A slow spell of the machine slows all of a repeat's cases together. So the error of their mean
/// comes from the spread of whole repeats, and not from adding up the cases' errors.
Estimate mean_over_cases(const ResultsOfRun& side) {
  const LabelledRun& run = side.run;
  double centre = 0;
  for (const Result* result : side.results) centre += std::log(best_s(*result));
  centre /= static_cast<double>(side.results.size());
  if (run.repeats.empty()) return {centre};
  if (side.results.size() == 1) return run.means[run.index_of(*side.results.front())];

  std::vector<double> repeats;
  for (std::size_t repeat = 0; repeat < run.repeats.front().size(); ++repeat) {
    std::vector<double> departures;
    for (const Result* result : side.results) {
      const std::size_t index = run.index_of(*result);
      if (const double time = run.repeats[index][repeat];
          !std::isnan(time) && run.means[index].degrees_of_freedom > 0)
        departures.push_back(time - run.means[index].centre);
    }
    if (!departures.empty()) repeats.push_back(mean_of(departures).centre);
  }
  if (repeats.empty()) return {centre};
  Estimate mean = with_shared_error(mean_of(repeats), mean_shared_error);
  mean.centre = centre;
  return mean;
}

}  // namespace

SpeedUp speed_up_between(const ResultsOfRun& first, const ResultsOfRun& other) {
  const Estimate change = difference_of(mean_over_cases(first), mean_over_cases(other));
  const bool is_single = first.results.size() == 1 && other.results.size() == 1;
  return {
      is_single ? best_s(*first.results[0]) / best_s(*other.results[0]) : std::exp(change.centre),
      interval_of(change)};
}

void require_comparable(const ScoreFigures& first, const ScoreFigures& second,
                        const std::string& whose) {
  const auto refuse = [&](const std::string& difference) {
    throw InputError(
        fmt::format("the scores of {} cannot be compared, since they have {}; score every machine "
                    "with the same pixbench",
                    whose, difference));
  };
  if (first.version != second.version)
    refuse(fmt::format("versions {} and {} of the cases", first.version, second.version));
  for (const auto& [key, part] : first.parts) {
    const auto other = second.parts.find(key);
    if (other == second.parts.end()) continue;
    if (part.cases != other->second.cases) refuse("different cases");
    if (part.kernels != other->second.kernels) refuse("different kernels");
  }
}

}  // namespace pixbench
