// Linking fake_clock.cpp replaces std::chrono::steady_clock, so that a timing test can assert exact
// times and does not depend on real time.

#pragma once

#include <vector>

#include <pixbench/variant.h>

namespace pixbench::testing {

/// Each reading moves the fake clock on by this much, so that a loop which waits on it ends.
inline constexpr double fake_tick_s = 1e-9;

/// From now on the clock of this process moves only when it is read or advanced.
void start_fake_clock();

/// Starts the fake clock, and returns a kernel whose calls cycle through these durations.
Kernel lasting(std::vector<double> calls_s, Kernel kernel);

}  // namespace pixbench::testing
