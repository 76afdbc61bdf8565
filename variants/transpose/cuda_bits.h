#pragma once

#include <cstdint>

#include "suites/transpose.h"

namespace pixbench::cuda {

/// Calls `function(T{}, flip)`, where T is an unsigned integer as wide as a pixel, so that NaNs
/// keep their bits. XORing a pixel with `flip` conjugates it if `params` asks for that, and
/// otherwise changes nothing.
template <class Function>
auto with_pixel_bits(PixelType type, const TransposeParams& params, Function function) {
  using Wide = unsigned long long;
  if (type == PixelType::u8) return function(std::uint8_t{}, std::uint8_t{});
  if (type == PixelType::u16) return function(std::uint16_t{}, std::uint16_t{});
  if (type == PixelType::f32) return function(0U, 0U);
  return function(Wide{}, static_cast<Wide>(params.conjugate) << 63);
}

}  // namespace pixbench::cuda
