#pragma once

// Queries NVIDIA's management library (NVML), which comes with the driver and may be absent.

#include <string>

#include "harness/model/run.h"

namespace pixbench::cuda {

/// Returns text such as "550.54.15", or "unknown".
std::string gpu_driver_version();

/// The clocks and throttling of the GPU at that PCI address, where they can be read.
DeviceState gpu_clocks(const char* bus_id);

}  // namespace pixbench::cuda
