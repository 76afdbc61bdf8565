#pragma once

// The two kinds of gate. Each returns the exit status, or throws `InputError` or `Interrupted`.

#include "harness/driver/commands.h"

namespace pixbench {

int gate_workers(const GateCommand& command);

/// For two Google Benchmark executables.
int gate_benchmarks(const GateCommand& command);

}  // namespace pixbench
