#pragma once

// What only NVIDIA's management library knows. It comes with the driver, and may be absent.

#include <string>

#include "reports/results.h"

namespace pixbench::cuda {

/// As "550.54.15", or "unknown".
std::string card_driver_version();

/// The clocks and throttling of the card at that PCI address, where they can be read.
DeviceState card_clocks(const char* bus_id);

}  // namespace pixbench::cuda
