#pragma once

#include <vector>

#include "harness/measure/worker_set.h"

namespace pixbench {

/// Measures the roofline limits of the CPU and of each GPU that timed a result with an operation
/// count. A processor that cannot be measured is left out.
std::vector<Roof> measure_roofs(const WorkerSet& workers, const std::vector<Result>& results);

}  // namespace pixbench
