#include "suites/gradient.h"

#include <limits>

namespace pixbench {
namespace {

Plan plan(const Shape& shape, const NoParams& /*params*/) {
  return {.inputs = {{"input", shape}},
          .outputs = {{"dx", shape}, {"dy", shape}},
          .tolerance = {.input_share = 2e-7},
          .operations = 4 * static_cast<double>(shape.pixels()),
          .largest_input = std::numeric_limits<float>::max() / 2.0};
}

const Registration registration = register_suite(gradient_suite());

}  // namespace

const Suite<NoParams>& gradient_suite() {
  static const Suite<NoParams> suite{
      .name = "gradient",
      .summary = "Central differences along both axes, and one-sided ones at the borders.",
      .types = {PixelType::f32},
      .plan = plan,
      // Variants may use streaming stores for a large output with cache-aligned rows.
      .checks = {.extra = {{.sizes = {{1280, 701}}},
                           {.sizes = {{1275, 701}}, .layouts = {{.pad = 5}}}},
                 // Each output exceeds 2^31 bytes.
                 .huge = {{.sizes = {{23173, 23173}}}}},
  };
  return suite;
}

}  // namespace pixbench
