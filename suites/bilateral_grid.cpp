#include "suites/bilateral_grid.h"

namespace pixbench {
namespace {

using Params = BilateralGridParams;

Plan plan(const Shape& shape, const Params& params) {
  const auto pixels = static_cast<double>(shape.pixels());
  const double bins = pixels / (params.s_sigma * params.s_sigma) * (1 / params.r_sigma + 2);
  constexpr double splat = 4;
  constexpr double slice = 2 * 7 * 3 + 3;  // Seven lerps of value and of weight, and the quotient.
  constexpr double blur = 2 * 3 * 6;
  return {.inputs = {{"input", shape}},
          .outputs = {{"output", shape}},
          .tolerance = {.absolute = 2e-5},
          .operations = pixels * (splat + slice) + bins * blur,
          .reference_steps = pixels * 8 + bins * 10};
}

const Registration registration = register_suite(bilateral_grid_suite());

}  // namespace

const Suite<Params>& bilateral_grid_suite() {
  static const Suite<Params> suite{
      .name = "bilateral_grid",
      .summary = "Edge-preserving blur through a coarse grid over space and intensity.",
      .types = {PixelType::f32},
      .domain = Domain::with_infinities,
      .parameters = {{"s_sigma", &Params::s_sigma, 2, 32, "cell size in pixels"},
                     {"r_sigma", &Params::r_sigma, 0.02, 1, "bin size in intensity"}},
      .plan = plan,
      .presets = usual_presets({ParamValues{}}, {"scene", "flat"}),
      .checks = {.extra = {{.sizes = {{3, 2}, {67, 45}, {261, 131}},
                            .params = {{{"r_sigma", 0.02}},
                                       {{"r_sigma", 0.37}},
                                       {{"r_sigma", 0.6}},
                                       {{"r_sigma", 1}},
                                       {{"s_sigma", 2}},
                                       {{"s_sigma", 5}},
                                       {{"s_sigma", 32}}},
                            .datasets = {"scene", "noise", "extremes", "ramp"}},
                           // Variants may use streaming stores for a large output with
                           // cache-aligned rows.
                           {.sizes = {{1931, 1087}},
                            .params = {{}, {{"s_sigma", 5}}, {{"s_sigma", 24}}},
                            .layouts = {{.pad = 5}}}},
                 // At this size a complete grid of 52 bins exceeds 2^31 bytes.
                 .huge = {{.sizes = {{18211, 18211}}, .params = {{{"r_sigma", 0.02}}}}}},
      .counters = {{"scratch_bytes", "the memory that prepare sets aside, for all threads"}},
  };
  return suite;
}

}  // namespace pixbench
