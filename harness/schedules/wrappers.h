#pragma once

#include "harness/schedules/outline.h"
#include "harness/schedules/schedule.h"

namespace pixbench::schedules {

/// Returns the outline with a stage for each wrapper that it lacks. Throws `InputError`.
Outline with_wrappers(Outline outline, const std::vector<Wrapper>& wrappers);

/// Throws `InputError`, which lists the stages, if there is none of that name.
std::size_t index_of(const Outline& outline, const std::string& stage);

}  // namespace pixbench::schedules
