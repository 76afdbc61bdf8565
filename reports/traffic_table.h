#pragma once

#include <string>

#include "harness/model/traffic_run.h"

namespace pixbench {

/// Has a row for each variant and case, and with `by_kernel` one for each of its kernels too.
std::string traffic_table(const TrafficRun& run, bool by_kernel);

}  // namespace pixbench
