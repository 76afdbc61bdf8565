#include "suites/susan.h"

#include <cmath>

namespace pixbench {
namespace {

using Params = SusanParams;

Plan plan(const Shape& shape, const Params& params) {
  return {.inputs = {{"input", shape}},
          .outputs = {{"response", shape.as(PixelType::u16)}, {"corners", shape}},
          .reference_steps =
              (4 + 2.0 * params.radius * params.radius) * static_cast<double>(shape.pixels())};
}

ParamValues with(int radius, int t, int g) { return {{"radius", radius}, {"t", t}, {"g", g}}; }

const Registration registration = register_suite(susan_suite());

}  // namespace

std::array<std::uint8_t, 256> susan_weights(int t) {
  std::array<std::uint8_t, 256> weights{};
  for (int d = 0; d < 256; ++d)
    weights[d] = static_cast<std::uint8_t>(
        std::floor(255 * std::exp(-std::pow(static_cast<double>(d) / t, 6)) + 0.5));
  return weights;
}

const Suite<Params>& susan_suite() {
  static const Suite<Params> suite{
      .name = "susan",
      .summary = "Finds corners, as the pixels that few others in a disc around them are like.",
      .types = {PixelType::u8},
      .parameters = {{"radius", &Params::radius, 1, 9,
                      "the disc has the pixels that are nearer than this"},
                     {"t", &Params::t, 1, 255, "the difference at which pixels stop being alike"},
                     {"g", &Params::g, 1, 250,
                      "a pixel responds if fewer than this many are like it"}},
      .plan = plan,
      // A variant may skip the work wherever the image is smooth.
      .presets = usual_presets({ParamValues{}}, {"scene", "noise"}),
      // The largest disc has 249 pixels, so its sums nearly fill 16 bits.
      .checks = {.extra = {{.sizes = {{1, 1}, {5, 3}, {131, 45}},
                            .params = {with(1, 32, 2), with(2, 1, 1), with(2, 3, 5),
                                       with(3, 10, 18), with(3, 100, 24), with(3, 255, 26),
                                       with(5, 20, 40), with(9, 1, 250), with(9, 32, 125),
                                       with(9, 255, 249)},
                            .datasets = {"noise", "scene", "flat", "extremes", "squares"},
                            .threads = {3},
                            .layouts = {{.pad = 13, .offset = 3}}},
                           {.sizes = {{2048, 1100}}, .datasets = {"squares"}}},
                 .huge = {{.sizes = {{32771, 32771}}}}},
  };
  return suite;
}

}  // namespace pixbench
