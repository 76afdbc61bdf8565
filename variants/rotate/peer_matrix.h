#pragma once

#include <array>

#include "suites/rotate.h"

namespace pixbench {

/// The affine map from an output pixel to its source, for an output whose first row is `top`.
inline std::array<double, 6> inverse_matrix(const Rotation& rotation, std::int64_t top = 0) {
  const auto pixels = [](std::int64_t position) {
    return static_cast<double>(position) / Rotation::one;
  };
  const auto [u, v] = rotation.source_of(0, top);
  return {pixels(rotation.cosine), pixels(rotation.sine),   pixels(u),
          pixels(-rotation.sine),  pixels(rotation.cosine), pixels(v)};
}

/// Whether the output is all of the input, turned by a multiple of 90 degrees.
inline bool is_whole_turn(const Rotation& rotation, const Shape& input) {
  return (rotation.cosine | rotation.sine) % Rotation::one == 0 &&
         rotation.output.width == (rotation.sine == 0 ? input.width : input.height) &&
         rotation.output.height == (rotation.sine == 0 ? input.height : input.width);
}

}  // namespace pixbench
