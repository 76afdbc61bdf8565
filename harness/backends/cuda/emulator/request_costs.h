#pragma once

#include <span>

#include "harness/backends/cuda/emulator/warp_replay.h"
#include "harness/model/traffic.h"

namespace pixbench::emulator {

/// Adds what one request of a warp costs. This may reorder `lanes`.
void count_request(const Event& access, std::span<LaneAddress> lanes, TrafficCounts& counts);

}  // namespace pixbench::emulator
