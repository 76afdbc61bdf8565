#pragma once

#include <string>

#include "harness/gate/pair.h"
#include "harness/stats/paired.h"

namespace pixbench {

/// One variant on one case, from the first pair to the verdict.
struct Trial {
  Side base;
  Side candidate;
  CacheState cache = CacheState::warm;
  /// Whether `--require` covers it.
  bool required = false;
  /// Why the two sides do not compute the same thing, if they do not.
  std::string incomparable;

  Judgement judgement;
  bool decided = false;
  /// At the last look. It stands as `same` if no later look does better.
  bool slowdown_ruled_out = false;

  /// Whether both sides are expected to run, so that it could raise a false alarm.
  [[nodiscard]] bool is_contest() const {
    return !decided && base.entry.outcome.ok() && candidate.entry.outcome.ok();
  }

  /// Keeps the pair's times, or gives the verdict that follows from a side that did not run.
  void record(const PairResult& pair);

  /// Only at one of `PairedTest::looks`.
  void look(const PairedTest& test);

  /// Gives the verdict that holds without more pairs. `cause` says why there are none.
  void give_up(const PairedTest& test, const std::string& cause);
};

}  // namespace pixbench
