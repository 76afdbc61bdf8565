// Why a candidate is slower than its base. All times are wall seconds of one call.

#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "harness/model/profile.h"

namespace pixbench {

struct FunctionChange {
  std::string name;
  double base_s = 0;
  double candidate_s = 0;
  /// The confidence interval of the candidate's time minus the base's.
  std::array<double, 2> growth_interval_s{};
  /// The line, as `FILE:NUMBER`, at which the candidate spends most in this function.
  std::string line;
  /// The library function or `[kernel]` that holds most of the change, if one does.
  std::string within;
  /// This is unset if a side lacks the function.
  std::optional<bool> same_instructions;

  [[nodiscard]] double growth_s() const { return candidate_s - base_s; }
};

/// Something other than a function's time that differs between the two sides.
struct SideDifference {
  std::string what;
  std::string base;
  std::string candidate;
};

struct Explanation {
  SamplerKind sampler = SamplerKind::perf;
  /// The number of times that both sides were profiled by turns.
  int pairs = 0;
  double base_s = 0;
  double candidate_s = 0;
  /// This is the confidence level of each interval.
  double confidence = 0;
  /// The functions that grew, the greatest growth first. It is empty if the profile cannot tell.
  std::vector<FunctionChange> functions;
  /// The functions that shrank, as they do when work moves to another.
  std::vector<FunctionChange> shrunk;
  /// If the hot code has the same instructions on both sides, this holds an address that moved.
  std::optional<SideDifference> layout;
  std::vector<SideDifference> differences;
  std::vector<CallNode> call_tree;
  std::vector<std::string> notes;
  double duration_s = 0;
};

}  // namespace pixbench
