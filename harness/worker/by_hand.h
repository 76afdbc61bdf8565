#pragma once

#include "harness/protocol/messages.h"

namespace pixbench {

/// Runs the worker as a Google Benchmark program, in one process. Returns the exit status.
int run_by_hand(Endpoint& worker, int argc, char** argv);

}  // namespace pixbench
