#include "suites/median.h"

namespace pixbench {
namespace {

using Params = MedianParams;

Plan plan(const Shape& shape, const Params& params) {
  const double side = 2 * params.radius + 1;
  return {.inputs = {{"input", shape}},
          .outputs = {{"output", shape}},
          .reference_steps = static_cast<double>(shape.pixels()) * side * side * 2};
}

std::vector<ParamValues> radii(std::initializer_list<int> values) {
  std::vector<ParamValues> params;
  for (const int radius : values) params.push_back({{"radius", radius}});
  return params;
}

Presets presets() {
  Presets all = usual_presets(radii({1, 2, 3, 7, 15, 50}));
  // Sorting networks take the same time on any content. Histograms and selection do not.
  const Sweep content{.types = {PixelType::u8},
                      .sizes = {{3840, 2160}},
                      .params = radii({3, 15}),
                      .datasets = {"noise", "flat"},
                      .threads = {1, all_threads}};
  Sweep wide_content = content;
  wide_content.types = {PixelType::u16, PixelType::f32};
  wide_content.params = radii({50});
  for (std::vector<Sweep>* preset : {&all.standard, &all.full})
    preset->insert(preset->end(), {content, wide_content});
  all.gpu.front().params = radii({1, 2, 3, 7});
  all.gpu.push_back({.sizes = {{3840, 2160}}, .params = radii({15, 50})});
  return all;
}

const Registration registration = register_suite(median_suite());

}  // namespace

const Suite<Params>& median_suite() {
  static const Suite<Params> suite{
      .name = "median",
      .summary = "The exact median of a square window round each pixel.",
      .types = {PixelType::u8, PixelType::u16, PixelType::f32},
      .domain = Domain::with_infinities,
      .parameters = {{"radius", &Params::radius, 0, 255, "the window is 2 radius + 1 wide"}},
      .plan = plan,
      .presets = presets(),
      .checks = {.params = radii({1, 2, 3}),
                 .extra =
                     {{.sizes = {{1, 1}, {5, 3}, {67, 45}},
                       .params = radii({0, 4, 7, 15, 50}),
                       .datasets = {"noise", "extremes"}},
                      // The methods for larger radii use different block and tile sizes.
                      {.sizes = {{33, 17}, {131, 9, 2}},
                       .params = radii({4, 5, 8, 40}),
                       .datasets = {"noise"},
                       .layouts = {{.pad = 13, .offset = 3}, {.pad = 8192}}},
                      {.sizes = {{2053, 2}, {2, 3100}, {300, 170}},
                       .params = radii({6, 9, 40}),
                       .threads = {3}},
                      // These rows start on cache lines, and are long enough to be streamed.
                      {.sizes = {{704, 9}}, .params = radii({1}), .datasets = {"noise"}},
                      {.sizes = {{170, 150}}, .params = radii({12, 25, 73}), .datasets = {"ramp"}},
                      {.sizes = {{19, 18}},
                       .params = radii({8, 40}),
                       .layouts = {{.pad = 1 << 28}}},
                      // Radius 64 gives the longest interpreted network. Radius 72 is the last at
                      // which ranked_histograms keeps coordinates in a byte.
                      {.types = {PixelType::u16}, .sizes = {{112, 112}}, .params = radii({64, 72})},
                      {.types = {PixelType::f32},
                       .sizes = {{67, 45}},
                       .params = radii({4, 7, 40}),
                       .datasets = {"specials", "denormals", "infinities"}},
                      // From radius 128 a window holds more than 65,535 values.
                      {.sizes = {{9, 7}, {70, 33}},
                       .params = radii({127, 128, 255}),
                       .datasets = {"noise", "flat"}}},
                 .huge = {{.types = {PixelType::f32}, .sizes = {{23173, 23173}}}}},
      .counters = {{"min_max_per_pixel",
                    "the minima and maxima that a network takes for each output"},
                   {"program_steps", "the length of the program for one tile"},
                   {"scratch_bytes", "the memory that prepare sets aside, for all threads"}},
  };
  return suite;
}

}  // namespace pixbench
