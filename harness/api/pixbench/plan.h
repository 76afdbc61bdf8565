#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <pixbench/view.h>

namespace pixbench {

/// How far an output pixel may lie from the reference's.
struct Tolerance {
  double absolute = 0;
  /// Added to `absolute`, as a share of the largest finite input magnitude.
  double input_share = 0;
  /// Compare bits, not values: -0 is not 0, and a NaN keeps its payload.
  bool bitwise = false;
};

struct Port {
  std::string name;
  Shape shape;
};

/// Says that some rows of the outputs can be made from some rows of the inputs, all being equally
/// tall. A job of ranks needs it, to check each band alone.
struct RowReach {
  /// The rows above and below that an output row depends on.
  std::int64_t rows = 0;
  /// The result is the same if the image is cut at a multiple of this.
  std::int64_t period = 1;
};

/// What a suite says about one case.
struct Plan {
  std::vector<Port> inputs{};
  std::vector<Port> outputs{};
  Tolerance tolerance{};
  /// Floating-point operations in the plain form of the algorithm, or 0 where they are not counted.
  double operations = 0;
  /// The work of the naive reference, in steps of a few nanoseconds. 0 means one step a pixel.
  double reference_steps = 0;
  std::optional<RowReach> reach{};
  /// The planes are a third axis, and not a pixel's channels. Pixel rates then count them all.
  bool volume = false;
  /// The magnitude past which an input could overflow f32. An image with more is refused.
  std::optional<double> largest_input{};

  /// The bytes that no variant can avoid moving: each input and output once.
  [[nodiscard]] std::int64_t bytes() const {
    std::int64_t sum = 0;
    for (const Port& port : inputs) sum += port.shape.bytes();
    for (const Port& port : outputs) sum += port.shape.bytes();
    return sum;
  }
};

}  // namespace pixbench
