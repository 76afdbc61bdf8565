#pragma once

// The limits that a container puts on this process, under cgroup v2 or v1.

#include <cstdint>
#include <optional>

namespace pixbench {

/// In CPUs.
std::optional<double> cpu_quota();

/// For how long the quota has held threads back so far. Only differences mean something.
double throttled_seconds();

/// What could be allocated before the memory limit kills a process.
std::optional<std::int64_t> memory_room_bytes();

}  // namespace pixbench
