#include "suites/sobel.h"

#include <pixbench/variant.h>

#include "reference/sobel.h"

namespace pixbench {
namespace {

template <class In, class Out>
void gradients(const ConstView& input, const View& dx, const View& dy) {
  for (std::int64_t plane = 0; plane < input.planes; ++plane) {
    for (std::int64_t y = 0; y < input.height; ++y) {
      for (std::int64_t x = 0; x < input.width; ++x) {
        const auto p = [&](int i, int j) -> double {
          return input.nearest<In>(x + i, y + j, plane);
        };
        const double left = p(-1, -1) + 2 * p(-1, 0) + p(-1, 1);
        const double right = p(1, -1) + 2 * p(1, 0) + p(1, 1);
        const double above = p(-1, -1) + 2 * p(0, -1) + p(1, -1);
        const double below = p(-1, 1) + 2 * p(0, 1) + p(1, 1);
        dx.at<Out>(x, y, plane) = static_cast<Out>(right - left);
        dy.at<Out>(x, y, plane) = static_cast<Out>(below - above);
      }
    }
  }
}

}  // namespace

void reference::sobel(Inputs inputs, Outputs outputs, const NoParams& /*params*/) {
  if (inputs[0].type == PixelType::u8) {
    gradients<std::uint8_t, std::int16_t>(inputs[0], outputs[0], outputs[1]);
  } else {
    gradients<float, float>(inputs[0], outputs[0], outputs[1]);
  }
}

static const Registration registration = register_reference(sobel_suite(), reference::sobel);

}  // namespace pixbench
