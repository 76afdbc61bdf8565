#include "suites/gaussian.h"

#include <cmath>
#include <limits>
#include <numeric>

namespace pixbench {
namespace {

using Params = GaussianParams;

Plan plan(const Shape& shape, const Params& params) {
  const double taps = 2 * (2 * std::ceil(4 * params.sigma) + 1);
  const double products = taps * static_cast<double>(shape.pixels());
  Plan plan{.inputs = {{"input", shape}},
            .outputs = {{"output", shape}},
            .tolerance = {.absolute = 1, .input_share = 1e-3},
            .reference_steps = products / 4};
  if (shape.type == PixelType::f32) {
    // A denormal product has a fixed rounding error, which a share of the input does not cover.
    plan.tolerance.absolute = taps * std::numeric_limits<float>::denorm_min();
    plan.operations = 2 * products;
    // Variants add the two pixels of equal weight before they multiply.
    plan.largest_input = std::numeric_limits<float>::max() / 4.0;
  }
  return plan;
}

std::vector<ParamValues> sigmas(std::initializer_list<double> values) {
  std::vector<ParamValues> params;
  for (const double sigma : values) params.push_back({{"sigma", sigma}});
  return params;
}

const Registration registration = register_suite(gaussian_suite());

}  // namespace

std::vector<double> gaussian_weights(double sigma) {
  const auto radius = static_cast<int>(std::ceil(4 * sigma));
  std::vector<double> weights;
  for (int i = -radius; i <= radius; ++i) weights.push_back(std::exp(-i * i / (2 * sigma * sigma)));
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= sum;
  return weights;
}

const Suite<Params>& gaussian_suite() {
  static const Suite<Params> suite{
      .name = "gaussian",
      .summary = "A Gaussian blur.",
      .types = {PixelType::u8, PixelType::u16, PixelType::f32},
      .parameters = {{"sigma", &Params::sigma, 0.3, 64, "the standard deviation, in pixels"}},
      .plan = plan,
      .presets = usual_presets(sigmas({2, 1, 8, 32})),
      // A variant may drop small weights or decimate, which errs most on stripes and steps.
      .checks = {.extra = {{.sizes = {{1, 1}, {2, 3}, {131, 70}},
                            .params = sigmas({0.3, 0.75, 1, 1.6, 2.89, 2.91, 4.3, 8, 32, 64}),
                            .datasets = {"noise", "extremes", "squares"}},
                           {.sizes = {{33, 17, 2}, {259, 70}},
                            .params = sigmas({8}),
                            .datasets = {"noise", "specials", "denormals"},
                            .threads = {3},
                            .layouts = {{.pad = 13, .offset = 3}, {.pad = 8192}}},
                           {.sizes = {{66001, 1}, {1, 66001}, {4200, 70}},
                            .params = sigmas({3, 20}),
                            .datasets = {"noise"}},
                           // Variants may use streaming stores for a large output with
                           // cache-aligned rows.
                           {.types = {PixelType::f32},
                            .sizes = {{1280, 1301}},
                            .params = sigmas({1, 8})}},
                 .huge = {{.types = {PixelType::f32},
                           .sizes = {{23173, 23173}},
                           .params = sigmas({1, 3})}}},
  };
  return suite;
}

}  // namespace pixbench
