#pragma once

#include <cstdint>
#include <string>

#include <pixbench/plan.h>

#include "datasets/image.h"
#include "harness/check/arrangement.h"

namespace pixbench {

/// A suite's tolerance, evaluated for a particular input.
struct Bound {
  double error = 0;
  bool bitwise = false;
};

struct PixelComparison {
  double max_error = 0;
  std::int64_t wrong = 0;
  /// This counts the wrong pixels that still hold the value that `poison` gave them.
  std::int64_t unwritten = 0;
  /// These are the corners of the wrong pixels' bounding box.
  Position least;
  Position greatest;
  Position first;
  std::string first_expected;
  std::string first_actual;
  bool first_unwritten = false;
};

/// Fills `output` with values that `compare` rejects, so that unwritten pixels are detected.
void poison(const View& output, const ConstView& expected, const Bound& bound);

PixelComparison compare(const ConstView& actual, const ConstView& expected, const Bound& bound);

/// Compares a further part of an image, whose first pixel is at `origin`. Parts must come in the
/// order of their planes and rows.
void compare_part(PixelComparison& result, const ConstView& actual, const ConstView& expected,
                  const Position& origin, const Bound& bound);

/// Says in two lines how many pixels are wrong, where they are, and what the first one holds.
std::string describe_wrong_pixels(const Port& port, const PixelComparison& found,
                                  const Bound& bound);

/// Returns an f32 image. A wrong pixel without a finite error, such as a NaN, gets the largest
/// float.
Image absolute_difference(const ConstView& actual, const ConstView& expected, const Bound& bound);

double largest_finite_magnitude(const ConstView& pixels);

}  // namespace pixbench
