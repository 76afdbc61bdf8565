// What a kernel's thread can ask of the emulator's scheduler.

#pragma once

#include <cstddef>
#include <cstdint>

// NOLINTBEGIN(google-explicit-constructor): as CUDA declares it.
struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned along_x = 1, unsigned along_y = 1, unsigned along_z = 1)
      : x(along_x), y(along_y), z(along_z) {}
};
// NOLINTEND(google-explicit-constructor)

extern dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace pixbench::emulator {

inline constexpr int warp_lanes = 32;

/// Returns the block's dynamic shared memory, which is guarded and starts out poisoned.
void* block_shared_memory();

/// In these functions, `line` is the source line, which identifies the call site.
void wait_for_block(int line);

/// Waits for the lanes in `mask`, and returns the value that lane `source` gave.
std::uint64_t exchange_in_warp(unsigned mask, std::uint64_t value, int source, int line);

/// Waits for the lanes in `mask`, and returns the mask of those that voted true.
unsigned vote_in_warp(unsigned mask, bool vote, int line);

int own_lane();

/// These two are the halves of one atomic operation, and count as one access. A thread is never
/// interrupted between them.
std::uint64_t begin_atomic(const void* address, std::size_t bytes);
void end_atomic(void* address, std::size_t bytes, std::uint64_t bits);

}  // namespace pixbench::emulator
