#include "suites/resize.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

namespace pixbench {
namespace {

using Params = ResizeParams;

struct Filter {
  /// The weight is 0 from this distance on.
  double support;
  double (*weight)(double distance);
};

double sinc(double x) {
  return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x);
}

Filter filter_named(const std::string& name) {
  if (name == "triangle") return {1, [](double d) { return 1 - d; }};
  if (name == "cubic")
    return {2, [](double d) {
              return d < 1 ? (1.5 * d - 2.5) * d * d + 1 : ((2.5 - 0.5 * d) * d - 4) * d + 2;
            }};
  return {3, [](double d) { return sinc(d) * sinc(d / 3); }};
}

Plan plan(const Shape& shape, const Params& params) {
  const auto scaled = [&](std::int64_t n) {
    return std::max<std::int64_t>(
        1, static_cast<std::int64_t>(std::floor(static_cast<double>(n) * params.scale + 0.5)));
  };
  const Shape output{shape.type, scaled(shape.width), scaled(shape.height), shape.planes};
  const double taps = 2 * filter_named(params.filter).support / std::min(params.scale, 1.0);
  const double products = taps * static_cast<double>(output.height) *
                          static_cast<double>((shape.width + output.width) * shape.planes);
  Plan plan{.inputs = {{"input", shape}},
            .outputs = {{"output", output}},
            .tolerance = {.absolute = 1},
            .reference_steps = products / 2};
  if (shape.type == PixelType::f32) {
    // A denormal product has a fixed rounding error, which a share of the input does not cover.
    plan.tolerance = {.absolute = 2 * taps * std::numeric_limits<float>::denorm_min(),
                      .input_share = 1e-5};
    plan.operations = 2 * products;
    plan.largest_input = std::numeric_limits<float>::max() / 4.0;
  }
  return plan;
}

Presets presets() {
  Presets all = usual_presets({{}, {{"scale", 0.13}}});
  // Enlarged from 7680x4320, an f32 image would take 700 MB.
  const Sweep enlarging{
      .sizes = {{3840, 2160}}, .params = {{{"scale", 2.3}}}, .threads = {1, all_threads}};
  for (std::vector<Sweep>* preset : {&all.standard, &all.full, &all.gpu})
    preset->push_back(enlarging);
  return all;
}

Checks checks() {
  std::vector<ParamValues> scales;
  for (const double scale : {1.0 / 64, 0.13, 0.5, 0.99, 1.0, 1.01, 2.3, 8.0}) {
    for (const char* filter : {"lanczos3", "cubic", "triangle"})
      scales.push_back({{"scale", scale}, {"filter", filter}});
  }
  const std::vector<ParamValues> enlarging{{{"scale", 2.3}},
                                           {{"scale", 1.5}, {"filter", "triangle"}}};
  return {
      .extra = {{.sizes = {{1, 1}, {2, 3}, {67, 45}}, .params = scales, .datasets = {"noise"}},
                {.sizes = {{1500, 70}, {70, 1500}},
                 .params = {scales[0], scales[3]},
                 .datasets = {"noise", "extremes"}},
                {.sizes = {{33, 17, 2}, {131, 40}},
                 .params = enlarging,
                 .datasets = {"noise", "extremes", "specials", "denormals"},
                 .threads = {3},
                 .layouts = {{.pad = 13, .offset = 3}, {.pad = 8192}}},
                {.sizes = {{66001, 1}, {1, 66001}, {1920, 190}},
                 .params = enlarging,
                 .datasets = {"noise"}}},
      // The output exceeds 2^31 bytes.
      .huge = {{.types = {PixelType::f32}, .sizes = {{2900, 2900}}, .params = {{{"scale", 8.0}}}}}};
}

const Registration registration = register_suite(resize_suite());

}  // namespace

ResizeTaps resize_taps(const std::string& filter, std::int64_t n, std::int64_t m, std::int64_t x) {
  const auto [support, weight] = filter_named(filter);
  const double step = static_cast<double>(n) / static_cast<double>(m);
  const double centre = (static_cast<double>(x) + 0.5) * step - 0.5;
  const double stretch = std::max(1.0, step);
  ResizeTaps taps{std::max<std::int64_t>(
      0, static_cast<std::int64_t>(std::floor(centre - support * stretch)) + 1)};
  for (std::int64_t i = taps.first; i < n && static_cast<double>(i) - centre < support * stretch;
       ++i)
    taps.weights.push_back(weight(std::abs(static_cast<double>(i) - centre) / stretch));
  const double sum = std::accumulate(taps.weights.begin(), taps.weights.end(), 0.0);
  for (double& each : taps.weights) each /= sum;
  return taps;
}

const Suite<Params>& resize_suite() {
  static const Suite<Params> suite{
      .name = "resize",
      .summary = "Scales the image with a separable filter, which is widened when it shrinks.",
      .types = {PixelType::u8, PixelType::u16, PixelType::f32},
      .parameters = {{"scale", &Params::scale, 1.0 / 64, 8, "the factor for both sides"},
                     {"filter", &Params::filter, {"lanczos3", "cubic", "triangle"}, "the weights"}},
      .plan = plan,
      .presets = presets(),
      .checks = checks(),
  };
  return suite;
}

}  // namespace pixbench
