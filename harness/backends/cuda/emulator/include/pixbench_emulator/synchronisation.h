// CUDA's barriers, warp functions and atomics, for the host compiler.

#pragma once

#include <cstdint>
#include <type_traits>

#include <pixbench_emulator/threads.h>

namespace pixbench::emulator {

template <class T>
std::uint64_t bits_of(T value) {
  static_assert(sizeof(T) <= sizeof(std::uint64_t));
  std::uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  return bits;
}

template <class T>
T from_bits(std::uint64_t bits) {
  T value;
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}

template <class T, class Update>
T update_atomically(T* address, Update update) {
  const T old = from_bits<T>(begin_atomic(address, sizeof(T)));
  end_atomic(address, sizeof(T), bits_of(static_cast<T>(update(old))));
  return old;
}

}  // namespace pixbench::emulator

inline constexpr int warpSize = pixbench::emulator::warp_lanes;

inline void __syncthreads(int line = __builtin_LINE()) { pixbench::emulator::wait_for_block(line); }

inline void __syncwarp(unsigned mask = ~0U, int line = __builtin_LINE()) {
  pixbench::emulator::exchange_in_warp(mask, 0, 0, line);
}

// Every write is visible at once.
inline void __threadfence() {}
inline void __threadfence_block() {}

template <class T>
T __shfl_sync(unsigned mask, T value, int lane, int width = warpSize, int line = __builtin_LINE()) {
  using namespace pixbench::emulator;
  const int source = (own_lane() & -width) + (lane & (width - 1));
  return from_bits<T>(exchange_in_warp(mask, bits_of(value), source, line));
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

/// A lane can read from an earlier group of `width` lanes, but not from a later one.
template <class T>
T __shfl_xor_sync(unsigned mask, T value, int flipped, int width = warpSize,
                  int line = __builtin_LINE()) {
  const int own = pixbench::emulator::own_lane();
  return __shfl_sync(mask, value, (own ^ flipped) > (own | (width - 1)) ? own : own ^ flipped,
                     warpSize, line);
}

inline unsigned __ballot_sync(unsigned mask, int predicate, int line = __builtin_LINE()) {
  return pixbench::emulator::vote_in_warp(mask, predicate != 0, line);
}
inline int __any_sync(unsigned mask, int predicate, int line = __builtin_LINE()) {
  return pixbench::emulator::vote_in_warp(mask, predicate != 0, line) != 0 ? 1 : 0;
}
inline int __all_sync(unsigned mask, int predicate, int line = __builtin_LINE()) {
  return pixbench::emulator::vote_in_warp(mask, predicate == 0, line) == 0 ? 1 : 0;
}

#define PIXBENCH_ATOMIC(name, result)                                 \
  template <class T>                                                  \
  T name(T* address, std::type_identity_t<T> value) {                 \
    return pixbench::emulator::update_atomically(                     \
        address, [value]([[maybe_unused]] T old) { return result; }); \
  }
// NOLINTBEGIN(bugprone-macro-parentheses)
PIXBENCH_ATOMIC(atomicAdd, old + value)
PIXBENCH_ATOMIC(atomicSub, old - value)
PIXBENCH_ATOMIC(atomicMin, value < old ? value : old)
PIXBENCH_ATOMIC(atomicMax, value > old ? value : old)
PIXBENCH_ATOMIC(atomicAnd, (old & value))
PIXBENCH_ATOMIC(atomicOr, old | value)
PIXBENCH_ATOMIC(atomicXor, old ^ value)
PIXBENCH_ATOMIC(atomicExch, value)
PIXBENCH_ATOMIC(atomicInc, old >= value ? 0 : old + 1)
// NOLINTEND(bugprone-macro-parentheses)

template <class T>
T atomicCAS(T* address, std::type_identity_t<T> expected, std::type_identity_t<T> value) {
  return pixbench::emulator::update_atomically(
      address, [=](T old) { return old == expected ? value : old; });
}
