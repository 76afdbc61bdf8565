#pragma once

#include <cstdint>
#include <string>

#include <pixbench/suite.h>

namespace pixbench {

struct RotateParams {
  double degrees = 30;
  std::string method = "bilinear";
  /// With 0, the output is as large as the rotated image.
  int crop = 1;
};

/// Maps output pixels to input positions. It is all integers, so that no compiler can move a pixel.
struct Rotation {
  static constexpr int fraction_bits = 21;
  /// One pixel, in the units of a position.
  static constexpr std::int64_t one = std::int64_t{1} << fraction_bits;

  struct Position {
    std::int64_t u, v;
  };

  /// These are scaled by `one`, and are even.
  std::int64_t cosine = 0, sine = 0;
  Position origin{};
  Shape output;

  Rotation(const Shape& input, const RotateParams& params);

  [[nodiscard]] constexpr Position source_of(std::int64_t x, std::int64_t y) const {
    return {origin.u + cosine * x + sine * y, origin.v + cosine * y - sine * x};
  }
};

const Suite<RotateParams>& rotate_suite();

}  // namespace pixbench
