#pragma once

#include <string>
#include <vector>

#include "harness/schedules/outline.h"

namespace pixbench::schedules {

struct AxisRoles {
  explicit AxisRoles(const Stage& stage) {
    constexpr std::int64_t largest_small_extent = 64;
    for (const Axis& axis : stage.axes) {
      if (!axis.grows && axis.extent <= largest_small_extent &&
          (!x.empty() || stage.axes.size() > 1)) {
        small.insert(small.begin(), axis);
      } else if (y.empty()) {
        (x.empty() ? x : y) = axis.name;
      }
    }
  }

  /// Either name is empty if the stage has no such axis.
  std::string x, y;
  /// These are the small axes, in reverse order of declaration.
  std::vector<Axis> small;
};

}  // namespace pixbench::schedules
