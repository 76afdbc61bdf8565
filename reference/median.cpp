#include "suites/median.h"

#include <algorithm>
#include <vector>

#include <pixbench/variant.h>

namespace pixbench {
namespace {

void median(Inputs inputs, Outputs outputs, const MedianParams& params) {
  const ConstView& input = inputs[0];
  const int r = params.radius;
  with_sample_type(input.type, [&]<class T>(T) {
    std::vector<T> window;
    for (std::int64_t plane = 0; plane < input.planes; ++plane) {
      for (std::int64_t y = 0; y < input.height; ++y) {
        for (std::int64_t x = 0; x < input.width; ++x) {
          window.clear();
          for (int j = -r; j <= r; ++j) {
            for (int i = -r; i <= r; ++i) window.push_back(input.nearest<T>(x + i, y + j, plane));
          }
          const auto middle = window.begin() + std::ssize(window) / 2;
          std::nth_element(window.begin(), middle, window.end());
          outputs[0].at<T>(x, y, plane) = *middle;
        }
      }
    }
  });
}

const Registration registration = register_reference(median_suite(), median);

}  // namespace
}  // namespace pixbench
