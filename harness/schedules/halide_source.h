#pragma once

#include <string>

#include "harness/schedules/outline.h"
#include "harness/schedules/schedule.h"

namespace pixbench::schedules {

/// Returns a C++ function that applies the schedule to a `Halide::Pipeline`. Throws `InputError`.
std::string halide_source(const Schedule& schedule, const Outline& unwrapped);

}  // namespace pixbench::schedules
