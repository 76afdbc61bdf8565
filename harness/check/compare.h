#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <pixbench/plan.h>

#include "datasets/image.h"
#include "harness/check/arrangement.h"

namespace pixbench {

/// A suite's tolerance, evaluated for a particular input.
struct Bound {
  double error = 0;
  bool bitwise = false;
  /// These two mean what they do in a `Tolerance`.
  double relative = 0;
  double outliers = 0;
};

struct PixelComparison {
  /// This is the largest finite error.
  double max_error = 0;
  std::int64_t wrong = 0;
  /// `excuse_outliers` moves the wrong pixels here.
  std::int64_t outliers = 0;
  /// This counts the wrong pixels that still hold the value that `poison` gave them.
  std::int64_t unwritten = 0;
  /// These are the corners of the wrong pixels' bounding box.
  Position least;
  Position greatest;
  Position first;
  std::string first_expected;
  std::string first_actual;
  bool first_unwritten = false;
  double first_allowance = 0;
  /// These are the most wrong pixels in any one row and column. They are counted only if the bound
  /// allows outliers.
  std::int64_t most_in_a_row = 0;
  std::int64_t most_in_a_column = 0;
  /// True if a pixel is not finite where the expected one is, or if many adjacent ones are far off.
  bool has_gross_error = false;
  /// This counts the wrong pixels in each column of the last plane that had any.
  std::vector<std::int64_t> in_column;
};

/// Fills `output` with values that `compare` rejects, so that unwritten pixels are detected.
void poison(const View& output, const ConstView& expected, const Bound& bound);

PixelComparison compare(const ConstView& actual, const ConstView& expected, const Bound& bound);

/// Compares a further part of an image, whose first pixel is at `origin`. Parts must come in the
/// order of their planes and rows.
void compare_part(PixelComparison& result, const ConstView& actual, const ConstView& expected,
                  const Position& origin, const Bound& bound);

/// Takes the wrong pixels of a whole image for outliers, if they are few, scattered and written.
void excuse_outliers(PixelComparison& found, const Shape& shape, const Bound& bound);

/// Says in two lines how many pixels are wrong, where they are, and what the first one holds.
std::string describe_wrong_pixels(const Port& port, const PixelComparison& found,
                                  const Bound& bound);

/// Returns an f32 image. A wrong pixel without a finite error, such as a NaN, gets the largest
/// float.
Image absolute_difference(const ConstView& actual, const ConstView& expected, const Bound& bound);

/// Returns the magnitude of one pixel, which is infinite for a NaN.
double magnitude_at(const void* pixel, PixelType type);

double largest_finite_magnitude(const ConstView& pixels);

}  // namespace pixbench
