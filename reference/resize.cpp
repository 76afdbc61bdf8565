#include "suites/resize.h"

#include <numeric>
#include <vector>

#include <pixbench/variant.h>

#include "reference/rounding.h"

namespace pixbench {
namespace {

using std::int64_t;

void resize(Inputs inputs, Outputs outputs, const ResizeParams& params) {
  const ConstView& input = inputs[0];
  const View& output = outputs[0];
  std::vector<ResizeTaps> columns(output.width);
  for (int64_t x = 0; x < output.width; ++x)
    columns[x] = resize_taps(params.filter, input.width, output.width, x);
  with_sample_type(input.type, [&]<class T>(T) {
    for (int64_t plane = 0; plane < input.planes; ++plane) {
      for (int64_t y = 0; y < output.height; ++y) {
        const auto [top, weights] = resize_taps(params.filter, input.height, output.height, y);
        std::vector<double> row(input.width);
        for (int64_t j = 0; j < std::ssize(weights); ++j) {
          for (int64_t x = 0; x < input.width; ++x)
            row[x] += weights[j] * input.at<T>(x, top + j, plane);
        }
        for (int64_t x = 0; x < output.width; ++x) {
          const ResizeTaps& taps = columns[x];
          output.at<T>(x, y, plane) = reference::to_pixel<T>(
              std::inner_product(taps.weights.begin(), taps.weights.end(), &row[taps.first], 0.0));
        }
      }
    }
  });
}

const Registration registration = register_reference(resize_suite(), resize);

}  // namespace
}  // namespace pixbench
