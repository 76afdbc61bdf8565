#pragma once

#include <functional>

#include "harness/gate/docket.h"

namespace pixbench {

/// Takes all undecided trials to the next look, again and again, so that a budget reaches every
/// case before it is spent on the hard ones. It returns when `out_of_time` or after the last look,
/// and may leave trials undecided. The candidate's references judge both sides.
void hear(Docket& docket, const PairedTest& test, const GateCommand& command,
          const Roster& candidate, const std::function<bool()>& out_of_time);

}  // namespace pixbench
