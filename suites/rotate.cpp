#include "suites/rotate.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace pixbench {
namespace {

using Params = RotateParams;

Plan plan(const Shape& shape, const Params& params) {
  const Shape output = Rotation(shape, params).output;
  Plan plan{.inputs = {{"input", shape}},
            .outputs = {{"output", output}},
            .reference_steps = 4 * static_cast<double>(output.pixels())};
  if (params.method == "nearest") return plan;
  if (shape.type != PixelType::f32) {
    plan.tolerance = {.absolute = 1};
    return plan;
  }
  // A denormal product has a fixed rounding error, which a share of the input does not cover.
  plan.tolerance = {.absolute = 4.0 * std::numeric_limits<float>::denorm_min(),
                    .input_share = 2e-6};
  plan.operations = 9 * static_cast<double>(output.pixels());
  plan.largest_input = std::numeric_limits<float>::max() / 4.0;
  return plan;
}

ParamValues turn(double degrees, const char* method, int crop) {
  return {{"degrees", degrees}, {"method", method}, {"crop", crop}};
}

Checks checks() {
  std::vector<ParamValues> angles;
  for (const double degrees :
       {-360.0, -270.0, -180.0, -90.0, -45.0, 0.0, 1e-4, 89.9, 90.0, 135.0, 222.2}) {
    for (const int crop : {0, 1})
      angles.insert(angles.end(),
                    {turn(degrees, "bilinear", crop), turn(degrees, "nearest", crop)});
  }
  return {.params = {{}},
          // If the sides differ by an odd number, a cropped right angle falls between the pixels.
          .extra = {{.sizes = {{1, 1}, {2, 5}, {150, 67, 2}, {70, 132}},
                     .params = angles,
                     .datasets = {"noise"}},
                    {.sizes = {{33, 17}, {131, 71}},
                     .params = {turn(-30, "nearest", 0), turn(90, "nearest", 1),
                                turn(180, "bilinear", 1), turn(270, "bilinear", 0)},
                     .datasets = {"noise"},
                     .threads = {3},
                     .layouts = {{.pad = 13, .offset = 3}, {.pad = 8192}}},
                    {.sizes = {{1344, 1280}},
                     .params = {turn(90, "nearest", 0), turn(-90, "nearest", 1),
                                turn(30, "nearest", 1)}}},
          .huge = {{.types = {PixelType::u8}, .sizes = {{46349, 46351}}}}};
}

const Registration registration = register_suite(rotate_suite());

}  // namespace

Rotation::Rotation(const Shape& input, const Params& params) : output(input) {
  constexpr std::int64_t half = one / 2;
  const double radians = params.degrees * (std::numbers::pi / 180);
  const std::int64_t c = std::llround(half * std::cos(radians));
  const std::int64_t s = std::llround(half * std::sin(radians));
  if (params.crop == 0) {
    const auto side = [&](std::int64_t along, std::int64_t across) {
      return std::max<std::int64_t>(1, (along * std::abs(c) + across * std::abs(s)) / half);
    };
    output.width = side(input.width, input.height);
    output.height = side(input.height, input.width);
  }
  cosine = 2 * c;
  sine = 2 * s;
  // The centres of the two images coincide.
  origin = {half * (input.width - 1) - c * (output.width - 1) - s * (output.height - 1),
            half * (input.height - 1) - c * (output.height - 1) + s * (output.width - 1)};
}

const Suite<Params>& rotate_suite() {
  static const Suite<Params> suite{
      .name = "rotate",
      .summary = "Rotates the image about its centre, with zeros outside it.",
      .types = {PixelType::u8, PixelType::u16, PixelType::f32},
      .parameters = {{"degrees", &Params::degrees, -360, 360, "the angle, clockwise with y down"},
                     {"method", &Params::method, {"bilinear", "nearest"}, "the interpolation"},
                     {"crop", &Params::crop, 0, 1,
                      "1 keeps the input's size, and 0 fits the rotated image"}},
      .plan = plan,
      .presets = usual_presets({{}, {{"method", "nearest"}}, {{"degrees", 90.0}, {"crop", 0}}}),
      .checks = checks(),
  };
  return suite;
}

}  // namespace pixbench
