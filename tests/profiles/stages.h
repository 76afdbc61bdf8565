// A kernel in stages, for the profiler to find. The environment variable SLOWED names a way to make
// it take several times as long: `second`, `inlined`, `library`, `sleep`, `faults` or `thread`.

#pragma once

#include <cstdint>

namespace stages {

/// Returns `value`, after about a millisecond.
std::uint8_t run_stages(std::uint8_t value);

/// Takes about twenty times as long. No profile may hold it.
std::uint8_t untimed_work(std::uint8_t value);

}  // namespace stages
