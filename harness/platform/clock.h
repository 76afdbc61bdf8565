#pragma once

#include <cstdint>

namespace pixbench {

/// Reads `CLOCK_MONOTONIC`, which all processes of a machine share. It calls the C library itself,
/// so a program that defines its own `clock_gettime` or `steady_clock` does not change the result.
std::int64_t monotonic_ns();

/// If this environment variable is set, workers time with `std::chrono::steady_clock`, whatever a
/// program has put in its place, and nobody checks their times.
inline constexpr const char* simulated_clock_variable = "PIXBENCH_SIMULATED_CLOCK";

/// Once this is true it stays true, so a program cannot hide that its times were simulated.
bool clock_is_simulated();

}  // namespace pixbench
