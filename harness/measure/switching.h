#pragma once

#include "harness/protocol/messages.h"

namespace pixbench {

/// Chooses checks that are cheap beside calls of these two durations, and a seed that no program
/// can predict.
Switching switching_for(const Plan& plan, double call_s, double other_call_s);

}  // namespace pixbench
