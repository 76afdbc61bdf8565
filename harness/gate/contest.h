#pragma once

#include <optional>
#include <string>

#include "harness/stats/paired.h"
#include "reports/gate/gate.h"

namespace pixbench {

struct PairResult {
  Outcome base;
  Outcome candidate;
  /// Only if both sides were right, before and after.
  std::optional<PairTimes> times;
  std::string clock = "wall";
  /// A side was ready, but the reference gave nothing to check it against.
  bool unjudged = false;
};

/// One comparison of the base with the candidate, from the first pair to the verdict.
struct Contest {
  Judgement judgement;
  /// Whether `--require` covers it.
  bool required = false;
  /// Why the two sides do not compute the same thing, if they do not.
  std::string incomparable;
  bool decided = false;
  /// At the last look. It stands as `same` if no later look does better.
  bool slowdown_ruled_out = false;

  /// Keeps the pair's times, or gives the verdict that follows from a side that did not run.
  void record(const PairResult& pair);

  /// Only at one of `PairedTest::looks`.
  void look(const PairedTest& test);

  /// Gives the verdict that holds without more pairs. `cause` says why there are none.
  void give_up(const PairedTest& test, const std::string& cause);
};

}  // namespace pixbench
