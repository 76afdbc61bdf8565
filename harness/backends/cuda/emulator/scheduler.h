#pragma once

// Runs a grid on one host thread: block after block, with a fiber for each CUDA thread.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

// NOLINTBEGIN(google-explicit-constructor): as CUDA declares it.
struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned along_x = 1, unsigned along_y = 1, unsigned along_z = 1)
      : x(along_x), y(along_y), z(along_z) {}
};
// NOLINTEND(google-explicit-constructor)

inline dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace pixbench::emulator {

inline constexpr int warp_lanes = 32;

/// Each thread runs until it must wait, so a missing barrier causes a stale read in at least one of
/// these two orders.
enum class Order { forwards, backwards };
void set_order(Order chosen);

/// Returns what went wrong, if the threads could not all finish.
std::optional<std::string> run_grid(dim3 grid, dim3 block, std::size_t shared_bytes,
                                    const std::function<void()>& kernel);

// Kernels call the functions below. `line` is the source line, which identifies the call site.

/// Shared memory is poisoned before each block. The `Order` decides which end touches a guard page.
void* block_shared_memory();

void wait_for_block(int line);

/// Waits for the lanes in `mask`, and returns the value that lane `source` gave.
std::uint64_t exchange_in_warp(unsigned mask, std::uint64_t value, int source, int line);

int own_lane();

}  // namespace pixbench::emulator
