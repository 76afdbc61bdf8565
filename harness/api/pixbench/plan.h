#pragma once

#include <cstdint>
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

/// What a suite says about one case.
struct Plan {
  std::vector<Port> inputs{};
  std::vector<Port> outputs{};
  Tolerance tolerance{};
  /// Floating-point operations in the plain form of the algorithm, or 0 where they are not counted.
  double operations = 0;
  /// The work of the naive reference, in steps of a few nanoseconds. 0 means one step a pixel.
  double reference_steps = 0;

  /// The bytes that no variant can avoid moving: each input and output once.
  [[nodiscard]] std::int64_t bytes() const {
    std::int64_t sum = 0;
    for (const Port& port : inputs) sum += port.shape.bytes();
    for (const Port& port : outputs) sum += port.shape.bytes();
    return sum;
  }
};

}  // namespace pixbench
