#include "suites/unwrap.h"

#include <utility>

#include <pixbench/error.h>

namespace pixbench {
namespace {

using Params = UnwrapParams;

Plan plan(const Shape& shape, const Params& params) {
  if (params.pad_x >= params.window_x) throw InputError("pad_x must be less than window_x");
  if (params.pad_y >= params.window_y) throw InputError("pad_y must be less than window_y");
  Shape output{shape.type, std::int64_t{params.window_x} * params.window_y,
               params.windows_across(shape.width) * params.windows_down(shape.height),
               shape.planes};
  if (params.transposed != 0) std::swap(output.width, output.height);
  return {.inputs = {{"input", shape}},
          .outputs = {{"output", output}},
          .tolerance = {.bitwise = true},
          .reference_steps = static_cast<double>(output.width) *
                             static_cast<double>(output.height) *
                             static_cast<double>(output.planes)};
}

using Pair = std::pair<int, int>;

ParamValues windows(Pair window, Pair stride, Pair pad, int transposed = 0) {
  return {{"window_x", window.first},  {"window_y", window.second}, {"stride_x", stride.first},
          {"stride_y", stride.second}, {"pad_x", pad.first},        {"pad_y", pad.second},
          {"transposed", transposed}};
}

Presets presets() {
  Presets all = usual_presets();
  // At 7680x4320, a convolution's windows would be more rows than an image may have.
  const Sweep convolution{.sizes = {{3840, 2160}},
                          .params = {windows({3, 3}, {1, 1}, {1, 1})},
                          .threads = {1, all_threads}};
  for (std::vector<Sweep>* preset : {&all.standard, &all.full, &all.gpu})
    preset->push_back(convolution);
  return all;
}

Checks checks() {
  std::vector<ParamValues> shapes;
  for (const int transposed : {0, 1}) {
    shapes.insert(
        shapes.end(),
        {windows({1, 1}, {1, 1}, {0, 0}, transposed), windows({3, 3}, {1, 1}, {1, 1}, transposed),
         windows({2, 2}, {2, 2}, {0, 1}, transposed), windows({4, 4}, {4, 3}, {3, 0}, transposed),
         windows({5, 7}, {3, 2}, {4, 6}, transposed), windows({8, 8}, {8, 8}, {7, 2}, transposed),
         windows({8, 3}, {5, 4}, {1, 1}, transposed),
         windows({16, 16}, {7, 16}, {0, 0}, transposed),
         windows({1, 64}, {64, 9}, {0, 63}, transposed),
         windows({63, 61}, {17, 64}, {62, 3}, transposed),
         windows({64, 64}, {64, 64}, {0, 0}, transposed)});
  }
  return {
      .params = {{}, windows({3, 2}, {4, 5}, {2, 1}, 1)},
      .extra = {{.sizes = {{1, 1}, {37, 5, 2}, {613, 21}},
                 .params = shapes,
                 .datasets = {"noise"},
                 .threads = {3}},
                {.sizes = {{70, 67}},
                 .params = shapes,
                 .datasets = {"noise"},
                 .layouts = {{.offset = 1}, {.pad = 13, .offset = 3}}},
                // Variants may use streaming stores for a large output.
                {.sizes = {{1024, 200}, {1021, 200}}, .params = {windows({3, 3}, {1, 1}, {1, 1})}}},
      .huge = {{.types = {PixelType::f32}, .sizes = {{23173, 23173}}}}};
}

const Registration registration = register_suite(unwrap_suite());

}  // namespace

const Suite<Params>& unwrap_suite() {
  static const Suite<Params> suite{
      .name = "unwrap",
      .summary = "Copies each window of the image to one row of the output, as im2col does.",
      .types = {PixelType::u8, PixelType::u16, PixelType::f32},
      .domain = Domain::with_infinities,
      .parameters = {{"window_x", &Params::window_x, 1, 64, "a window's width"},
                     {"window_y", &Params::window_y, 1, 64, "a window's height"},
                     {"stride_x", &Params::stride_x, 1, 64,
                      "the columns from one window to the next"},
                     {"stride_y", &Params::stride_y, 1, 64, "the rows from one window to the next"},
                     {"pad_x", &Params::pad_x, 0, 63, "the zeros on the left and on the right"},
                     {"pad_y", &Params::pad_y, 0, 63, "the zeros above and below"},
                     {"transposed", &Params::transposed, 0, 1, "1 makes each window a column"}},
      .plan = plan,
      .presets = presets(),
      .checks = checks(),
  };
  return suite;
}

}  // namespace pixbench
