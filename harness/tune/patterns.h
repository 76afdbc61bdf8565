#pragma once

// The templates: a few numbers that give a stage's loops. Each loop is named for its role, so that
// a producer's site keeps its meaning when the numbers change.

#include <vector>

#include "harness/schedules/nest.h"

namespace pixbench::tune {

using namespace schedules;

struct Pattern {
  int lanes = 8;
  /// Its loops over tiles are `xo` and `yo`. 0 means that there is none.
  int tile_width = 0;
  int tile_height = 0;
  /// Of x, where x is not in the lanes.
  int unroll = 1;
  /// Small axes, such as colour, are stored innermost and fill the lanes.
  bool small_first = false;
  /// The loops over small axes, and an update's over its domain, lie inside the loop over x.
  bool x_outside = false;
};

/// Where a stage's loops run.
enum class Setting { whole, inside, gpu_whole, gpu_block, gpu_thread };

struct AxisRoles {
  explicit AxisRoles(const Stage& stage);

  /// Either may be empty.
  std::string x, y;
  /// The last declared comes first.
  std::vector<Axis> small;
};

/// Sets all but where it is computed and stored.
void dress(const Stage& stage, const Pattern& pattern, Setting setting, StageSchedule& entry);

/// The pattern that `dress` was given. For other loops it is a guess.
Pattern pattern_of(const Stage& stage, const StageSchedule& entry);

}  // namespace pixbench::tune
