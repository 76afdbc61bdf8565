#pragma once

// The limits that a container puts on this process, under cgroup v2 or v1.

#include <cstdint>
#include <optional>

namespace pixbench {

/// Returns the CPU quota as a number of CPUs, if there is one.
std::optional<double> cpu_quota();

/// Returns the total time for which the quota has throttled threads. Only the difference between
/// two readings is meaningful.
double throttled_seconds();

/// Returns how much more can be allocated before the memory limit, if any, kills a process.
std::optional<std::int64_t> memory_room_bytes();

}  // namespace pixbench
