#pragma once

#include "harness/schedules/outline.h"
#include "harness/schedules/schedule.h"

namespace pixbench::schedules {

struct PlainSchedule {
  Schedule schedule;
  /// The operations that it takes for each value of the pipeline's largest buffer.
  double operations_per_value = 0;
};

/// Returns the schedule of a generator's reference: every stage is stored whole, with scalar and
/// serial loops. The exceptions are inlined: copies, stages of unknown size, and stages that would
/// take far more memory than a buffer of `largest_buffer` values and are cheap to compute again.
PlainSchedule plain_schedule(const Outline& outline, double largest_buffer);

}  // namespace pixbench::schedules
