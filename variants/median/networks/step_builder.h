#pragma once

#include <map>

#include "variants/median/networks/program.h"

namespace pixbench::networks {

/// Builds sorts and merges from steps, choosing the construction with the lowest estimated time.
/// The steps refer to values, which are assigned to slots later.
class StepBuilder {
 public:
  static constexpr int most_sorted_at_once = most_step_values;

  /// The values numbered below `inputs` are taken to exist already.
  explicit StepBuilder(int covered_width, int inputs = 0)
      : covered_width_(covered_width), values_(inputs) {}

  List sort_pixels(const Area& area);
  List sort_bitonic(const List& list);
  List merge(const Merge& merge);

  [[nodiscard]] int values() const { return values_; }
  [[nodiscard]] std::vector<Step>& steps() { return steps_; }

 private:
  /// A way is a stride for `merge_in_columns`, or 0 for `merge_in_blocks`.
  static int best_way(const std::vector<int>& shape);
  List merge_in_way(const Merge& merge, int way);
  List merge_in_blocks(const Merge& merge);
  Value select(const Merge& merge);

  /// Adds the cheapest step that is large enough for `a` and `b`, and pads them to its size.
  List add(Action action, const List& a, const List& b = {});

  int covered_width_;
  int values_;
  std::vector<Step> steps_;
  double cycles_ = 0;
};

}  // namespace pixbench::networks
