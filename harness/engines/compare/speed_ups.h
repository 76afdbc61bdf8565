#pragma once

#include <utility>
#include <vector>

#include "harness/model/run_comparison.h"

namespace pixbench {

/// Ok results of one run, of which there must be one or more.
struct ResultsOfRun {
  const LabelledRun& run;
  std::vector<const Result*> results;
};

/// Returns the geometric mean of the first's times, divided by that of the other's.
SpeedUp speed_up_between(const ResultsOfRun& first, const ResultsOfRun& other);

/// Returns each result's speed-up over the first. `run_of` gives the run of each position.
template <class RunOf>
SpeedUps speed_ups_of(const std::vector<const Result*>& results, RunOf run_of) {
  SpeedUps all(results.size());
  if (results.empty() || results.front() == nullptr) return all;
  all.front() = SpeedUp();
  for (std::size_t index = 1; index < results.size(); ++index) {
    if (results[index] != nullptr)
      all[index] = speed_up_between({run_of(0), {results[0]}}, {run_of(index), {results[index]}});
  }
  return all;
}

/// Throws `InputError` unless the scores have the same version, cases and kernels.
void require_comparable(const ScoreFigures& first, const ScoreFigures& second,
                        const std::string& whose);

}  // namespace pixbench
