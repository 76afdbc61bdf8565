#include "suites/unwrap.h"

#include <pixbench/variant.h>

namespace pixbench {
namespace {

using std::int64_t;

void unwrap(Inputs inputs, Outputs outputs, const UnwrapParams& params) {
  const ConstView& input = inputs[0];
  const int64_t across = params.windows_across(input.width);
  const int64_t windows = across * params.windows_down(input.height);
  with_sample_type(input.type, [&]<class T>(T) {
    for (int64_t plane = 0; plane < input.planes; ++plane) {
      for (int64_t window = 0; window < windows; ++window) {
        const int64_t left = window % across * params.stride_x - params.pad_x;
        const int64_t top = window / across * params.stride_y - params.pad_y;
        int64_t k = 0;
        for (int64_t y = top; y < top + params.window_y; ++y) {
          for (int64_t x = left; x < left + params.window_x; ++x, ++k) {
            const bool is_inside = x >= 0 && x < input.width && y >= 0 && y < input.height;
            T& pixel = params.transposed == 0 ? outputs[0].at<T>(k, window, plane)
                                              : outputs[0].at<T>(window, k, plane);
            pixel = is_inside ? input.at<T>(x, y, plane) : T{};
          }
        }
      }
    }
  });
}

const Registration registration = register_reference(unwrap_suite(), unwrap);

}  // namespace
}  // namespace pixbench
