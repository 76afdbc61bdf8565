#pragma once

#include <cstdint>
#include <optional>

namespace pixbench {

/// Returns the share of a multiprocessor's threads that blocks of this kind can keep resident, or
/// nothing for an unknown architecture. `architecture` is 90 for sm_90.
std::optional<double> occupancy_of(int architecture, int block_threads, int registers,
                                   std::int64_t shared_bytes);

}  // namespace pixbench
