// Gives the time of each stack to a function, a source line and a path in the call tree.

#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "harness/model/profile.h"
#include "harness/profile/timed_stacks.h"

namespace pixbench {

/// Returns the entry with the greatest value, or an empty key and 0 if there is none.
template <class Key>
std::pair<Key, double> greatest_of(const std::map<Key, double>& sums) {
  const auto found = std::max_element(
      sums.begin(), sums.end(), [](const auto& a, const auto& b) { return a.second < b.second; });
  return found == sums.end() ? std::pair(Key(), 0.0) : std::pair<Key, double>(*found);
}

/// How frames are named. Two builds must be named alike before they can be compared.
struct Naming {
  /// If this is false, an inlined function counts as part of the one that holds it.
  bool shows_inlined = true;
  std::map<const Symbol*, std::string> renamed;

  [[nodiscard]] std::vector<std::string> frames_of(const Location& location) const;
  [[nodiscard]] std::string function_of(const Location& location) const {
    return frames_of(location).back();
  }
};

/// Returns the index of the frame that is charged with the stack's time. That is the innermost one
/// outside the runtime, since whoever calls `memcpy` more often is the one who can change that.
std::size_t charged_frame(const Stack& stack);

/// Returns each function's seconds a call. With `waiting_name` they add up to the time of a call,
/// except that sampling error can make them a little more.
std::map<std::string, double> seconds_by_function(const TimedStacks& stacks, const Naming& naming);

/// These two return the greatest time first.
std::vector<FunctionTime> function_times(const TimedStacks& stacks);
std::vector<LineTime> line_times(const TimedStacks& stacks);

/// `base` may be null. Nodes under `least_share` of a call on both sides are left out.
std::vector<CallNode> call_tree(const TimedStacks& stacks, const TimedStacks* base,
                                const Naming& naming, double least_share);

/// Returns the share of the working time that is charged to frames with a source line.
double share_with_lines(const TimedStacks& stacks);

/// Returns the compiler's flags for the hottest code that has debug information, or nothing.
std::string hottest_flags(const TimedStacks& stacks);

/// Says which files that hold a fair share of the time have no symbols, and how to get them.
std::vector<std::string> missing_symbol_notes(const TimedStacks& stacks);

}  // namespace pixbench
