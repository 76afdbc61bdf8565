// CUDA's arithmetic intrinsics, for the host compiler.

#pragma once

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

// As under nvcc, these put the overloads for `float` in the global namespace. C's `abs` takes an
// int.
#include <math.h>    // NOLINT(modernize-deprecated-headers)
#include <stdlib.h>  // NOLINT(modernize-deprecated-headers)

template <class T>
T __ldg(const T* address) {
  return *address;
}

template <class A, class B>
requires std::is_arithmetic_v<A> && std::is_arithmetic_v<B>
auto min(A first, B second) {
  const decltype(first + second) a = first, b = second;
  if constexpr (std::is_floating_point_v<decltype(a)>) return std::fmin(a, b);
  return a < b ? a : b;
}

template <class A, class B>
requires std::is_arithmetic_v<A> && std::is_arithmetic_v<B>
auto max(A first, B second) {
  const decltype(first + second) a = first, b = second;
  if constexpr (std::is_floating_point_v<decltype(a)>) return std::fmax(a, b);
  return a < b ? b : a;
}

inline int __popc(unsigned bits) { return std::popcount(bits); }
inline int __popcll(unsigned long long bits) { return std::popcount(bits); }
inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline int __clz(int bits) { return std::countl_zero(static_cast<unsigned>(bits)); }
inline unsigned __umulhi(unsigned a, unsigned b) { return std::uint64_t{a} * b >> 32; }
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return (std::uint64_t{high} << 32 | low) >> (shift & 31);
}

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

inline float __fmaf_rn(float a, float b, float c) { return std::fma(a, b, c); }
inline float __fdividef(float a, float b) { return a / b; }
inline float rsqrtf(float value) { return 1 / std::sqrt(value); }

inline float __fadd_rd(float a, float b) {
  const float sum = a + b;
  // This is the exact rounding error of the sum.
  const float error = (a - (sum - (sum - a))) + (b - (sum - a));
  const int step = error < 0 ? (sum > 0 ? -1 : 1) : 0;
  return std::bit_cast<float>(std::bit_cast<int>(sum) + step);
}

// The C library declares these names for its own use.
#define __expf expf
#define __logf logf
#define __log2f log2f
#define __powf powf
#define __sinf sinf
#define __cosf cosf

// A GPU's conversions saturate, and turn NaN into 0.
#define PIXBENCH_CONVERSION(Whole, name, rounding)                                       \
  inline Whole name(float value) {                                                       \
    using Limits = std::numeric_limits<Whole>;                                           \
    return std::isnan(value) ? 0                                                         \
                             : static_cast<Whole>(std::clamp<double>(                    \
                                   std::rounding(value), Limits::min(), Limits::max())); \
  }
#define PIXBENCH_CONVERSIONS(suffix, rounding)             \
  PIXBENCH_CONVERSION(int, __float2int_##suffix, rounding) \
  PIXBENCH_CONVERSION(unsigned, __float2uint_##suffix, rounding)
PIXBENCH_CONVERSIONS(rn, nearbyint)
PIXBENCH_CONVERSIONS(rd, floor)
PIXBENCH_CONVERSIONS(ru, ceil)
PIXBENCH_CONVERSIONS(rz, trunc)

inline float __uint_as_float(unsigned bits) { return std::bit_cast<float>(bits); }
inline float __int_as_float(int bits) { return std::bit_cast<float>(bits); }
inline unsigned __float_as_uint(float value) { return std::bit_cast<unsigned>(value); }
inline int __float_as_int(float value) { return std::bit_cast<int>(value); }

/// Ten cycles to the nanosecond, so that a kernel that waits for the clock does not wait long.
inline long long clock64() {
  return 10 * std::chrono::steady_clock::now().time_since_epoch() / std::chrono::nanoseconds(1);
}
