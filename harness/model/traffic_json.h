#pragma once

#include "harness/base/json.h"
#include "harness/model/traffic.h"

namespace pixbench {

PIXBENCH_JSON_STRUCT(TrafficCounts, launches, copies, global_bytes, bank_conflicts, atomics,
                     atomic_collisions, barriers, global_requests, shared_requests)
PIXBENCH_JSON_STRUCT(KernelTraffic, address, block_threads, dynamic_shared_bytes, blocks, counts)
PIXBENCH_JSON_STRUCT(Traffic, program, total, kernels)

}  // namespace pixbench
