#include "suites/gaussian.h"

#include <algorithm>
#include <vector>

#include <pixbench/variant.h>

#include "reference/rounding.h"

namespace pixbench {
namespace {

using std::int64_t;

void gaussian(Inputs inputs, Outputs outputs, const GaussianParams& params) {
  const ConstView& input = inputs[0];
  const std::vector<double> w = gaussian_weights(params.sigma);
  const int64_t r = std::ssize(w) / 2;
  with_sample_type(input.type, [&]<class T>(T) {
    for (int64_t plane = 0; plane < input.planes; ++plane) {
      for (int64_t y = 0; y < input.height; ++y) {
        // Pixel x of the vertically blurred row is at r + x, and its ends repeat.
        std::vector<double> row(r + input.width + r);
        for (int64_t j = -r; j <= r; ++j) {
          const T* pixels = input.row<T>(std::clamp<int64_t>(y + j, 0, input.height - 1), plane);
          for (int64_t x = 0; x < input.width; ++x) row[r + x] += w[r + j] * pixels[x];
        }
        std::fill_n(row.begin(), r, row[r]);
        std::fill_n(row.rbegin(), r, row[r + input.width - 1]);

        std::vector<double> sums(input.width);
        for (int64_t i = -r; i <= r; ++i) {
          for (int64_t x = 0; x < input.width; ++x) sums[x] += w[r + i] * row[r + x + i];
        }
        std::transform(sums.begin(), sums.end(), outputs[0].row<T>(y, plane),
                       reference::to_pixel<T>);
      }
    }
  });
}

const Registration registration = register_reference(gaussian_suite(), gaussian);

}  // namespace
}  // namespace pixbench
