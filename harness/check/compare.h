#pragma once

#include <cstdint>
#include <string>

#include <pixbench/view.h>

#include "datasets/image.h"

namespace pixbench {

/// A suite's tolerance, once the input is known.
struct Bound {
  double error = 0;
  bool bitwise = false;
};

struct Position {
  std::int64_t x = 0;
  std::int64_t y = 0;
  std::int64_t plane = 0;
};

struct Comparison {
  double max_error = 0;
  std::int64_t wrong = 0;
  /// Those of the wrong pixels that still hold their poison.
  std::int64_t unwritten = 0;
  /// The corners of the box round the wrong pixels.
  Position least;
  Position greatest;
  Position first;
  std::string first_expected;
  std::string first_actual;
  bool first_unwritten = false;
};

/// Gives every pixel of `output` a value that `compare` refuses.
void poison(const View& output, const ConstView& expected, const Bound& bound);

Comparison compare(const ConstView& actual, const ConstView& expected, const Bound& bound);

/// As f32. A wrong pixel that has no finite distance, such as a NaN, gets the greatest float.
Image absolute_difference(const ConstView& actual, const ConstView& expected, const Bound& bound);

double largest_finite_magnitude(const ConstView& pixels);

}  // namespace pixbench
