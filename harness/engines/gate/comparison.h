#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/model/gate.h"
#include "harness/stats/paired.h"

namespace pixbench {

struct PairResult {
  Outcome base;
  Outcome candidate;
  /// This is set only if both sides passed their checks before and after timing.
  std::optional<PairTimes> times;
  std::string clock = "wall";
  /// This is true if a side was ready, but the reference produced no output to check it against.
  bool unchecked = false;
  TimingMethod method = TimingMethod::repeated_input;
  /// This is true if the calls were too short to be timed and checked one by one.
  bool batched = false;
  /// This is true if the candidate is wrong only by the base's reference or tolerance.
  bool right_by_own_rules = false;
  /// Something seen in the candidate's times that makes them false if it recurs. In a single pair
  /// it may be noise.
  std::string anomaly;
  /// An emulator's sides have these instead of times. The base's are first.
  std::optional<std::array<TrafficCounts, 2>> counts;
  /// If the GPU throttled, or ran the two sides at different clock speeds, this says how.
  std::string clock_trouble;
};

/// One comparison of the base with the candidate, from the first pair to the verdict.
struct Comparison {
  Verdict verdict;
  /// Whether `--require` covers it.
  bool required = false;
  /// Why the two sides do not compute the same thing, if they do not.
  std::string incomparable;
  bool decided = false;
  /// This is true if the latest look ruled out a slowdown. The verdict is then `same`, unless more
  /// pairs change the finding.
  bool slowdown_ruled_out = false;
  /// These go into the gate's lists of the same names.
  std::vector<std::string> rule_changes;
  std::vector<std::string> notices;
  int pairs_with_anomaly = 0;

  /// Keeps the pair's times, or gives the verdict that follows from a side that did not run.
  void record(const PairResult& pair);

  /// Gives the verdict `failed`, unless it has that already, and discards any times.
  void fail(const std::string& reason);

  /// Tests the pairs so far, and updates the verdict. Call it only when the number of pairs is one
  /// of `PairedTest::looks`.
  void look(const PairedTest& test);

  /// Gives the final verdict from the pairs so far. `cause` says why no more pairs will run.
  void give_up(const PairedTest& test, const std::string& cause);
};

}  // namespace pixbench
