#include "suites/stencil.h"

#include <pixbench/variant.h>

namespace pixbench {
namespace {

void stencil(Inputs inputs, Outputs outputs, const StencilParams& params) {
  const ConstView& input = inputs[0];
  const std::vector<Stencil::Tap> taps = stencil_of(params).taps;
  for (std::int64_t z = 0; z < input.planes; ++z) {
    for (std::int64_t y = 0; y < input.height; ++y) {
      for (std::int64_t x = 0; x < input.width; ++x) {
        double sum = 0;
        for (const Stencil::Tap& tap : taps)
          sum += tap.weight *
                 input.nearest<float>(x + tap.x, y + tap.y,
                                      std::clamp<std::int64_t>(z + tap.z, 0, input.planes - 1));
        outputs[0].at<float>(x, y, z) = static_cast<float>(sum);
      }
    }
  }
}

const Registration registration = register_reference(stencil_suite(), stencil);

}  // namespace
}  // namespace pixbench
