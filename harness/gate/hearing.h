#pragma once

#include "harness/gate/docket.h"
#include "harness/system/stopwatch.h"

namespace pixbench {

/// Takes all undecided trials to the next look, again and again, so that a budget reaches every
/// case before it is spent on the hard ones. It may leave trials undecided, and returns false if
/// that is because `elapsed` passed the budget. The candidate's references judge both sides.
bool hear(Docket& docket, const PairedTest& test, const GateCommand& command,
          const Roster& candidate, const Stopwatch& elapsed);

}  // namespace pixbench
