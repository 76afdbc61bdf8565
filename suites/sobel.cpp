#include "suites/sobel.h"

#include <limits>

namespace pixbench {
namespace {

Plan plan(const Shape& shape, const NoParams& /*params*/) {
  const bool exact = shape.type == PixelType::u8;
  const Shape gradient = shape.as(exact ? PixelType::s16 : PixelType::f32);
  constexpr double per_gradient = 6;  // Five additions and a doubling.
  return {.inputs = {{"input", shape}},
          .outputs = {{"dx", gradient}, {"dy", gradient}},
          .tolerance = {.input_share = exact ? 0 : 4e-6},
          .operations = exact ? 0 : 2 * per_gradient * static_cast<double>(shape.pixels()),
          .largest_input =
              exact ? std::nullopt : std::optional(std::numeric_limits<float>::max() / 8.0)};
}

Presets presets() {
  Presets all = usual_presets();
  all.gpu.front().sizes = {{16384, 16384}};
  return all;
}

const Registration registration = register_suite(sobel_suite());

}  // namespace

const Suite<NoParams>& sobel_suite() {
  static const Suite<NoParams> suite{
      .name = "sobel",
      .summary = "Horizontal and vertical 3x3 gradients.",
      .types = {PixelType::u8, PixelType::f32},
      .plan = plan,
      .presets = presets(),
      // Variants may use streaming stores for a large output with cache-aligned rows.
      .checks = {.extra = {{.sizes = {{1280, 1301}}},
                           {.sizes = {{1275, 1301}}, .layouts = {{.pad = 5}}}},
                 // Each output exceeds 2^31 bytes.
                 .huge = {{.types = {PixelType::u8}, .sizes = {{32771, 32771}}}}},
  };
  return suite;
}

}  // namespace pixbench
