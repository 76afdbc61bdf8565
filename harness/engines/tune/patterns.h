#pragma once

// A pattern is a schedule template: a few numbers that determine a stage's loops. Each loop is
// named for its role, so that a producer's compute site stays meaningful when the numbers change.

#include <string>
#include <vector>

#include "harness/schedules/axis_roles.h"
#include "harness/schedules/nest.h"

namespace pixbench::tune {

using namespace schedules;

struct Pattern {
  int lanes = 8;
  /// The loops over tiles are `xo` and `yo`. A size of 0 means that the axis is not tiled.
  int tile_width = 0;
  int tile_height = 0;
  /// This is the unroll factor of x. It applies only if x is not vectorised.
  int unroll = 1;
  /// If this is set, small axes such as colour are stored innermost and fill the vector lanes.
  bool small_first = false;
  /// If this is set, the loops over small axes and over an update's reduction domain lie inside the
  /// loop over x.
  bool x_outside = false;
};

/// Where a stage's loops run.
enum class Setting { whole, inside, gpu_whole, gpu_block, gpu_thread };

/// Sets everything in `entry` except where the stage is computed and stored.
void apply_pattern(const Stage& stage, const Pattern& pattern, Setting setting,
                   StageSchedule& entry);

/// Recovers the pattern that `apply_pattern` was given. For loops made in another way, the result
/// is a guess.
Pattern pattern_of(const Stage& stage, const StageSchedule& entry);

}  // namespace pixbench::tune
