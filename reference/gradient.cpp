#include "suites/gradient.h"

#include <algorithm>

#include <pixbench/variant.h>

namespace pixbench {
namespace {

/// Returns the slope between the neighbours of `i` on an axis of `n` pixels. At an end, the pixel
/// itself takes the place of the missing neighbour.
template <class Pixel>
double slope(Pixel p, std::int64_t i, std::int64_t n) {
  const std::int64_t before = std::max<std::int64_t>(i - 1, 0);
  const std::int64_t after = std::min(i + 1, n - 1);
  return n == 1 ? 0 : (p(after) - p(before)) / static_cast<double>(after - before);
}

void gradient(Inputs inputs, Outputs outputs, const NoParams& /*params*/) {
  const ConstView& input = inputs[0];
  for (std::int64_t plane = 0; plane < input.planes; ++plane) {
    for (std::int64_t y = 0; y < input.height; ++y) {
      for (std::int64_t x = 0; x < input.width; ++x) {
        const auto in_row = [&](std::int64_t i) -> double { return input.at<float>(i, y, plane); };
        const auto in_column = [&](std::int64_t j) -> double {
          return input.at<float>(x, j, plane);
        };
        outputs[0].at<float>(x, y, plane) = static_cast<float>(slope(in_row, x, input.width));
        outputs[1].at<float>(x, y, plane) = static_cast<float>(slope(in_column, y, input.height));
      }
    }
  }
}

const Registration registration = register_reference(gradient_suite(), gradient);

}  // namespace
}  // namespace pixbench
