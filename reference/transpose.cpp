#include "suites/transpose.h"

#include <pixbench/variant.h>

namespace pixbench {
namespace {

void transpose(Inputs inputs, Outputs outputs, const TransposeParams& params) {
  const ConstView& input = inputs[0];
  with_pixel_type(input.type, [&]<class T>(T) {
    for (std::int64_t plane = 0; plane < input.planes; ++plane) {
      for (std::int64_t y = 0; y < input.height; ++y) {
        for (std::int64_t x = 0; x < input.width; ++x) {
          T pixel = input.at<T>(x, y, plane);
          if constexpr (std::is_same_v<T, Complex64>) {
            if (params.conjugate != 0) pixel = std::conj(pixel);
          }
          outputs[0].at<T>(y, x, plane) = pixel;
        }
      }
    }
  });
}

const Registration registration = register_reference(transpose_suite(), transpose);

}  // namespace
}  // namespace pixbench
