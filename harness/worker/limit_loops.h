// The loops that measure the machine's limits, which are compiled once for each instruction set.

#pragma once

#include "harness/worker/line_mover.h"
#include "harness/worker/multiply_add.h"

namespace pixbench {

struct LimitLoops {
  LineMover* move_lines;
  MultiplyAdd* multiply_add;
};

/// Returns the loops for the best instruction set that this CPU has.
LimitLoops best_limit_loops();

}  // namespace pixbench
