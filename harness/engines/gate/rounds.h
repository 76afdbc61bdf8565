#pragma once

#include <array>
#include <functional>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "harness/measure/variant_runner.h"
#include "harness/model/gate.h"

namespace pixbench {

/// The base is runner 0.
using RunnerPair = std::array<VariantRunner*, 2>;

struct Pace {
  /// This is even, so that each side goes first in half of the rounds.
  int rounds;
  SampleBlock block;
};

/// `setup_s` is how long it took to start and check the pair, and `untimed_s` how long the checks
/// of one block take.
Pace pace_for(double call_s, double setup_s, double untimed_s);

/// What the rounds of one pair measured.
struct Rounds {
  PairTimes times;
  /// For each side and round, the time by the driver's clock that was in no sample.
  std::array<std::vector<double>, 2> untimed_s;
  std::int64_t most_calls_in_block = 0;
};

/// Returns nothing if a side fails. `before_round` gets each round's number.
std::optional<Rounds> time_rounds(const RunnerPair& runners, const Pace& pace,
                                  std::mt19937_64& random,
                                  const std::function<void(int)>& before_round = {});

/// The harness does the same work around the calls of both sides. If the candidate's blocks always
/// spend far longer outside their samples than the base's, this says so.
std::string untimed_work_anomaly(const Rounds& rounds, bool base_checks_calls);

}  // namespace pixbench
