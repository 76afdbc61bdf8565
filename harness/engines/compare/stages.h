#pragma once

// These are the stages of `compare_runs`, in the order in which they run.

#include "harness/model/run_comparison.h"

namespace pixbench {

/// The name of the difference that says that runs were lined up across their threads.
inline constexpr const char* threads_setting = "Threads asked for";

inline bool is_across_threads(const RunComparison& comparison) {
  return !comparison.differences.empty() && comparison.differences.front().name == threads_setting;
}

/// Fills `rows` and `unmatched`.
void line_up_variants(RunComparison& comparison);

/// Fills `processors`, `best`, `summary` and `fastest`.
void find_best_variants(RunComparison& comparison);

/// Fills each best row's `win`.
void explain_wins(RunComparison& comparison);

/// Fills `by_threads` and `by_size`.
void find_scalings(RunComparison& comparison);

/// Returns a case's label without its threads and its instruction set.
std::string without_settings(const std::string& label);

}  // namespace pixbench
