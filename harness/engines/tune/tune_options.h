#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/measure/progress.h"
#include "harness/measure/scope.h"
#include "harness/model/check_report.h"
#include "harness/model/gate.h"
#include "harness/model/search.h"

namespace pixbench {

struct TuneOptions {
  /// Its one filter names the algorithm, or the variant whose generator holds the algorithm.
  Scope scope;
  double budget_s = 600;
  std::optional<std::int64_t> candidates;
  /// The schedule files to start from.
  std::vector<std::string> from;
  std::string strategy = "genetic";
  std::optional<double> compile_timeout_s;
  std::int64_t compile_memory_bytes = 4'000'000'000;
  std::string out = "pixbench-tune";
  bool resume = false;
  /// The command line, to be recorded.
  std::vector<std::string> typed;
};

/// The folders, under the search's own, for the gate and the run that confirm its winner.
inline constexpr const char* confirming_gate_folder = "gate";
inline constexpr const char* confirming_run_folder = "race";

/// Receives the search as it grows, and the result of each step that confirms its winner.
struct TuneCallbacks {
  Progress& progress;
  std::function<void(const Search&)> on_generation;
  std::function<void(const CheckReport&)> on_check;
  std::function<void(const Gate&)> on_gate;
  std::function<void(const Run&)> on_run;
};

}  // namespace pixbench
