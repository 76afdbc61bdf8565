#pragma once

// CUDA's keywords, vector types and intrinsics, for the host compiler.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <utility>

#include "harness/backends/cuda/emulator/scheduler.h"

#define __global__
#define __device__
#define __host__
#define __grid_constant__
#define __forceinline__ inline
#define __launch_bounds__(...)
// One block runs at a time, so a static variable is shared by just its threads.
#define __shared__ static

// The alignments let the compiler's alignment check catch the loads that fault on a GPU.
struct alignas(8) uint2 {
  unsigned x, y;
};
struct alignas(16) uint4 {
  unsigned x, y, z, w;
};
struct alignas(8) float2 {
  float x, y;
};
struct alignas(16) float4 {
  float x, y, z, w;
};

inline constexpr int warpSize = pixbench::emulator::warp_lanes;

inline void __syncthreads(int line = __builtin_LINE()) { pixbench::emulator::wait_for_block(line); }

inline void __syncwarp(unsigned mask = ~0U, int line = __builtin_LINE()) {
  pixbench::emulator::exchange_in_warp(mask, 0, 0, line);
}

template <class T>
T __shfl_sync(unsigned mask, T value, int lane, int width = warpSize, int line = __builtin_LINE()) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  const int source = pixbench::emulator::own_lane() / width * width + (lane & (width - 1));
  bits = pixbench::emulator::exchange_in_warp(mask, bits, source, line);
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

template <class T>
T __shfl_up_sync(unsigned mask, T value, int delta, int width = warpSize,
                 int line = __builtin_LINE()) {
  const int own = pixbench::emulator::own_lane() % width;
  return __shfl_sync(mask, value, own >= delta ? own - delta : own, width, line);
}

template <class T>
T __shfl_down_sync(unsigned mask, T value, int delta, int width = warpSize,
                   int line = __builtin_LINE()) {
  const int own = pixbench::emulator::own_lane() % width;
  return __shfl_sync(mask, value, own + delta < width ? own + delta : own, width, line);
}

template <class T>
T __shfl_xor_sync(unsigned mask, T value, int flipped, int line = __builtin_LINE()) {
  return __shfl_sync(mask, value, pixbench::emulator::own_lane() ^ flipped, warpSize, line);
}

// A fiber is never interrupted, so these are atomic as they stand.
template <class T>
T atomicAdd(T* address, T amount) {
  return std::exchange(*address, *address + amount);
}

template <class T>
T atomicMax(T* address, T value) {
  return std::exchange(*address, *address < value ? value : *address);
}

template <class T>
T atomicCAS(T* address, T expected, T value) {
  return std::exchange(*address, *address == expected ? value : *address);
}

template <class T>
T __ldg(const T* address) {
  return *address;
}

inline int min(int a, int b) { return a < b ? a : b; }
inline int max(int a, int b) { return a < b ? b : a; }

inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __ffs(int bits) { return __builtin_ffs(bits); }

inline unsigned __vminu2(unsigned a, unsigned b) {
  return std::min(a & 0xffffU, b & 0xffffU) | std::min(a & 0xffff0000U, b & 0xffff0000U);
}
inline unsigned __vmaxu2(unsigned a, unsigned b) {
  return std::max(a & 0xffffU, b & 0xffffU) | std::max(a & 0xffff0000U, b & 0xffff0000U);
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  const std::uint64_t bytes = std::uint64_t{high} << 32 | low;
  unsigned picked = 0;
  for (int i = 0; i < 4; ++i)
    picked |= static_cast<unsigned>(bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
  return picked;
}

// The emulated kernels are compiled without fused multiply-adds.
inline float __fadd_rn(float a, float b) { return a + b; }
inline float __fmul_rn(float a, float b) { return a * b; }
inline float __saturatef(float value) { return value > 0 ? std::min(value, 1.0F) : 0.0F; }

inline float __uint_as_float(unsigned bits) {
  float value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

/// Ten cycles to the nanosecond, so that a kernel that waits for the clock does not wait long.
inline long long clock64() {
  return 10 * std::chrono::steady_clock::now().time_since_epoch() / std::chrono::nanoseconds(1);
}
