#include "suites/histogram.h"

#include <cmath>

namespace pixbench {
namespace {

using Params = HistogramParams;

// This limit keeps (v - min) * bins within 64 bits, and every integer bound exact in f64.
constexpr double widest_bound = 1e12;

Params defaults(PixelType type) {
  if (type == PixelType::u8) return {.max = 256};
  if (type == PixelType::u16) return {.max = 65536};
  return {};
}

Plan plan(const Shape& shape, const Params& params) {
  if (params.min >= params.max) throw InputError("min must be below max");
  if (is_floating(shape.type)) {
    if (std::isinf(static_cast<float>(params.bins / (params.max - params.min)))) {
      throw InputError("min and max are too close for f32");
    }
  } else if (std::trunc(params.min) != params.min || std::trunc(params.max) != params.max) {
    throw InputError("min and max must be whole numbers for integer pixels");
  }
  return {.inputs = {{"input", shape}},
          .outputs = {{"counts", {PixelType::u32, params.bins, 1, shape.planes}}}};
}

Checks checks() {
  const std::vector<Size> sizes{{5, 3}, {256, 256}, {263, 251, 2}};
  return {
      .params = {{}, {{"bins", 7}}},
      .extra = {{.sizes = sizes,
                 .params = {{{"bins", 1}}, {{"bins", 100}}, {{"bins", 4096}}, {{"bins", 65536}}},
                 .datasets = {"every_value", "flat"}},
                {.types = {PixelType::u8, PixelType::u16},
                 .sizes = sizes,
                 .params = {{{"bins", 13}, {"min", 10}, {"max", 200}},
                            {{"bins", 65536}, {"min", -7}, {"max", 70001}},
                            {{"bins", 65535}, {"min", -widest_bound}, {"max", widest_bound}},
                            {{"bins", 300}, {"min", 100}, {"max", 101}}},
                 .datasets = {"every_value"}},
                {.types = {PixelType::f32},
                 .sizes = sizes,
                 .params = {{{"bins", 13}, {"min", 0.1}, {"max", 0.7}},
                            {{"bins", 1000}, {"min", -3}, {"max", 3}}},
                 .datasets = {"noise", "specials", "nans"}},
                // One bin's count exceeds 2^24, where an f32 counter stops increasing.
                {.types = {PixelType::u8}, .sizes = {{4099, 4099}}, .datasets = {"flat"}}},
      // One bin's count exceeds 2^31.
      .huge = {{.types = {PixelType::u8}, .sizes = {{46349, 46351}}, .datasets = {"flat"}}},
  };
}

Presets presets() {
  const std::vector<std::string> datasets{"scene", "noise", "flat"};
  Presets all = usual_presets({ParamValues{}}, datasets);
  all.gpu = {{.sizes = {{16384, 16384}}, .datasets = datasets}};
  return all;
}

const Registration registration = register_suite(histogram_suite());

}  // namespace

const Suite<Params>& histogram_suite() {
  static const Suite<Params> suite{
      .name = "histogram",
      .summary = "Counts each plane's pixels in bins of equal width.",
      .types = {PixelType::u8, PixelType::u16, PixelType::f32},
      .domain = Domain::with_nans,
      .parameters = {{"bins", &Params::bins, 1, 65536, "number of bins"},
                     {"min", &Params::min, -widest_bound, widest_bound, "start of the first bin"},
                     {"max", &Params::max, -widest_bound, widest_bound, "end of the last bin"}},
      .defaults = defaults,
      .plan = plan,
      .presets = presets(),
      .checks = checks(),
  };
  return suite;
}

}  // namespace pixbench
