#pragma once

#include <memory>

#include "harness/protocol/messages.h"

namespace pixbench {

/// Runs the worker as a Google Benchmark program, in this one process. Returns the exit status.
int run_as_benchmark(const std::shared_ptr<Endpoint>& worker, int argc, char** argv);

}  // namespace pixbench
