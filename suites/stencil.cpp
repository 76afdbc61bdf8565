#include "suites/stencil.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <pixbench/error.h>

namespace pixbench {
namespace {

using Params = StencilParams;
using Depths = std::array<int, 3>;

/// Builds a stencil by calling `weight_at(x, y, z)` for each offset in the box, with x fastest.
template <class WeightAt>
Stencil over_box(const Depths& box, WeightAt weight_at) {
  Stencil stencil;
  for (int z = -box[2]; z <= box[2]; ++z) {
    for (int y = -box[1]; y <= box[1]; ++y) {
      for (int x = -box[0]; x <= box[0]; ++x) {
        const double weight = weight_at(x, y, z);
        if (weight == 0) continue;
        stencil.taps.push_back({x, y, z, weight});
        const Depths reach{std::abs(x), std::abs(y), std::abs(z)};
        for (int axis = 0; axis < 3; ++axis)
          stencil.depth[axis] = std::max(stencil.depth[axis], reach[axis]);
      }
    }
  }
  return stencil;
}

/// Builds a star: the same symmetric row of weights along each axis, added together. `arm` lists
/// the weights from the centre outwards.
Stencil star(const std::vector<double>& arm, int axes) {
  const int depth = static_cast<int>(arm.size()) - 1;
  return over_box({depth, depth, axes == 3 ? depth : 0}, [&](int x, int y, int z) {
    const int distance = std::abs(x) + std::abs(y) + std::abs(z);
    if (distance == 0) return axes * arm[0];
    return distance == std::max({std::abs(x), std::abs(y), std::abs(z)}) ? arm[distance] : 0;
  });
}

Stencil named_stencil(const std::string& shape) {
  if (shape == "box25") return over_box({2, 2, 0}, [](int, int, int) { return 1.0 / 25; });
  if (shape == "box27") return over_box({1, 1, 1}, [](int, int, int) { return 1.0 / 27; });
  if (shape == "star25") return star({-205.0 / 72, 8.0 / 5, -1.0 / 5, 8.0 / 315, -1.0 / 560}, 3);
  return star({-2, 1}, shape == "laplace5" ? 2 : 3);
}

Plan plan(const Shape& shape, const Params& params) {
  const Stencil stencil = stencil_of(params);
  const auto taps = static_cast<double>(stencil.taps.size());
  double weight = 0;
  for (const Stencil::Tap& tap : stencil.taps) weight += std::abs(tap.weight);
  return {.inputs = {{"input", shape}},
          .outputs = {{"output", shape}},
          // A denormal product has a fixed rounding error, which a tolerance relative to the input
          // does not cover.
          .tolerance = {.absolute = taps * std::numeric_limits<float>::denorm_min(),
                        .input_share = std::max(2e-6, 6e-8 * taps) * weight},
          .operations = 2 * taps * static_cast<double>(shape.pixels()),
          .reference_steps = (1 + taps / 2) * static_cast<double>(shape.pixels()),
          .volume = true,
          // Variants add up the taps of equal weight before they multiply.
          .largest_input = std::numeric_limits<float>::max() / (2 * std::max({taps, weight, 1.0}))};
}

Presets presets() {
  const std::vector<ParamValues> solid{{}, {{"shape", "star25"}}, {{"shape", "box27"}}};
  const std::vector<ParamValues> flat{{{"shape", "laplace5"}}, {{"shape", "box25"}}};
  const std::vector<int> both{1, all_threads};
  return {.quick = {{.sizes = {{128, 128, 128}}}},
          .standard = {{.sizes = {{256, 256, 256}}, .params = solid, .threads = both},
                       {.sizes = {{3840, 2160}}, .params = flat, .threads = both}},
          .full = {{.sizes = {{32, 32, 32}, {128, 128, 128}, {256, 256, 256}, {512, 512, 256}},
                    .params = solid,
                    .threads = both},
                   {.sizes = {{256, 256}, {1920, 1080}, {3840, 2160}, {7680, 4320}},
                    .params = flat,
                    .threads = both}},
          .gpu = {{.sizes = {{512, 512, 256}}, .params = solid},
                  {.sizes = {{16384, 16384}}, .params = flat}}};
}

/// No two non-zero weights are equal, so a check notices a mirrored axis or swapped axes.
ParamValues lopsided(const std::vector<double>& depth) {
  double count = 1;
  for (const double axis : depth) count *= 2 * axis + 1;
  std::vector<double> weights(static_cast<std::size_t>(count));
  for (std::size_t i = 0; i < weights.size(); ++i)
    weights[i] = i % 5 == 3 ? 0 : (i % 2 == 0 ? 1 : -1) * static_cast<double>(i + 1);
  return {{"weights", weights}, {"depth", depth}};
}

const Registration registration = register_suite(stencil_suite());

}  // namespace

Stencil stencil_of(const Params& params) {
  if (params.weights.empty() && params.depth.empty()) return named_stencil(params.shape);
  if (params.shape != Params().shape)
    throw InputError(fmt::format(
        "weights take the place of a shape, and so do not go with shape={}", params.shape));
  const auto is_whole = [](double value) { return value == std::trunc(value); };
  if (params.depth.empty() || params.depth.size() > 3 ||
      !std::all_of(params.depth.begin(), params.depth.end(), is_whole))
    throw InputError("weights need a depth of one to three whole numbers, as in depth=1,1");

  for (const double weight : params.weights) {
    if (weight != 0 && std::abs(weight) < std::numeric_limits<float>::min())
      throw InputError(fmt::format("the weight {} is too near zero for f32", weight));
  }

  Depths box{};
  std::copy(params.depth.begin(), params.depth.end(), box.begin());
  const Depths sides{2 * box[0] + 1, 2 * box[1] + 1, 2 * box[2] + 1};
  if (const int count = sides[0] * sides[1] * sides[2]; count != std::ssize(params.weights))
    throw InputError(fmt::format("depth={} needs {} weights ({}), but {} are given",
                                 fmt::join(params.depth, ","), count, fmt::join(sides, "x"),
                                 params.weights.size()));
  return over_box(box, [next = params.weights.begin()](int, int, int) mutable { return *next++; });
}

const Suite<Params>& stencil_suite() {
  static const Suite<Params> suite{
      .name = "stencil",
      .summary =
          "A weighted sum of neighbours in one to three dimensions, with the planes as the third "
          "axis.",
      .types = {PixelType::f32},
      .parameters = {{"shape",
                      &Params::shape,
                      {"laplace5", "laplace7", "star25", "box25", "box27"},
                      "named weights"},
                     {"weights", &Params::weights, -1e9, 1e9,
                      "in place of a shape: a list, with x fastest"},
                     {"depth", &Params::depth, 0, Stencil::greatest_depth,
                      "for weights: a list of the ghost depths of x, y and z"}},
      .plan = plan,
      .presets = presets(),
      .checks = {.extra = {{.sizes = {{1, 1, 1},
                                      {3, 2, 2},
                                      {2, 3, 41},
                                      {33, 35, 19},
                                      {70, 9, 37},
                                      {263, 131, 5}},
                            .params = {{},
                                       {{"shape", "laplace5"}},
                                       {{"shape", "star25"}},
                                       {{"shape", "box25"}},
                                       {{"shape", "box27"}},
                                       lopsided({0}),
                                       lopsided({8}),
                                       lopsided({0, 8}),
                                       lopsided({0, 0, 8}),
                                       lopsided({2, 1, 3})},
                            .datasets = {"noise"},
                            .threads = {3},
                            .layouts = {{.pad = 3, .offset = 1}}},
                           // Variants may use streaming stores for a large output with
                           // cache-aligned rows.
                           {.sizes = {{203, 131, 67}}, .layouts = {{.pad = 5}}},
                           {.sizes = {{256, 97, 67}}}}},
      .counters = {{"scratch_bytes", "the memory that prepare sets aside, for all threads"},
                   {"group_items", "the work items of an OpenCL work-group"},
                   {"local_bytes", "the local memory for a work-group's tile and ghost zone"}},
  };
  return suite;
}

}  // namespace pixbench
