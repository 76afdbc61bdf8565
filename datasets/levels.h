#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include <pixbench/pixel_type.h>

namespace pixbench {

/// Datasets are generated as 24-bit integers, which convert to every pixel type without differences
/// in rounding.
using Level = std::int32_t;
inline constexpr Level top_level = (1 << 24) - 1;

template <class T>
constexpr T pixel_from_level(Level level) {
  if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(level) * 0x1p-24F;
  } else if constexpr (std::is_same_v<T, Float16>) {
    return Float16((level >> 13) * 0x1p-11);
  } else if constexpr (std::is_same_v<T, Complex64>) {
    // The real and imaginary parts differ, so that a check notices if they are swapped.
    return {pixel_from_level<float>(level), pixel_from_level<float>(top_level / 3 - level)};
  } else if constexpr (std::is_signed_v<T>) {
    return static_cast<T>(pixel_from_level<std::make_unsigned_t<T>>(level) +
                          std::int64_t{std::numeric_limits<T>::min()});
  } else if constexpr (std::is_same_v<T, std::uint32_t>) {
    return static_cast<T>(level) << 8;
  } else {
    return static_cast<T>(level >> (24 - 8 * sizeof(T)));
  }
}

/// Returns random bits that depend only on `key` and `index`, so that any pixel can be generated
/// without its neighbours. The constants are SplitMix64's. Every dataset depends on them, so they
/// must never change.
constexpr std::uint64_t random_at(std::uint64_t key, std::int64_t index) {
  std::uint64_t bits = key + 0x9e3779b97f4a7c15U * (static_cast<std::uint64_t>(index) + 1);
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31);
}

/// The key for the pixels of one row.
constexpr std::uint64_t row_key(std::uint64_t seed, std::int64_t y, std::int64_t plane) {
  return random_at(random_at(random_at(seed, 0), plane), y);
}

}  // namespace pixbench
