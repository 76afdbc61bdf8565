// Registers each kernel as an algorithm with the variants `test/plus_0`, `plus_3`, `plus_5` and
// `plus_10`. A candidate build computes that percentage of the rows twice. The base build does not.

#include <memory>

#include "tests/calibration/kernels.h"
#include "tests/calibration/unrelated.h"

namespace pixbench::calibration {
namespace {

constexpr bool is_candidate = PIXBENCH_UNRELATED_VARIANTS > 0;
constexpr int64_t bands = 200;

template <RowKernel* Row>
void whole_image(Inputs inputs, Outputs outputs, const NoParams& /*params*/) {
  Scratch scratch(inputs[0].width);
  for (int64_t y = 0; y < inputs[0].height; ++y)
    Row(inputs[0], y, outputs[0].row<Pixel>(y), scratch);
}

template <RowKernel* Row>
Kernel in_bands(int64_t width, int threads, int extra_percent) {
  const auto scratch = std::make_shared<std::vector<Scratch>>(threads, Scratch(width));
  return [=](Inputs inputs, Outputs outputs, Context& context) {
    context.parallel_for(bands + bands * extra_percent / 100, [&](int64_t task, int thread) {
      // The repeated bands come from the middle of the image, so they are not cached by the end of
      // this run and do not warm the cache for the start of the next.
      const int64_t band = task < bands ? task : task - bands * 6 / 10;
      const int64_t height = inputs[0].height;
      for (int64_t y = height * band / bands; y < height * (band + 1) / bands; ++y)
        Row(inputs[0], y, outputs[0].row<Pixel>(y), (*scratch)[thread]);
    });
  };
}

/// One thread takes about a millisecond on an image of `size`. Two threads get twice the rows.
template <RowKernel* Row>
Registration register_kernel(const std::string& name, Size size) {
  const Suite<NoParams> suite{
      .name = name,
      .types = {PixelType::u8},
      .planes = 1,
      .plan =
          [](const Shape& shape, const NoParams&) {
            return Plan{{{"input", shape}}, {{"output", shape}}, {.absolute = 1}};
          },
      .presets = {
          .quick = {
              {.sizes = {size}, .datasets = {"noise"}, .threads = {1}},
              {.sizes = {{size.width, 2 * size.height}}, .datasets = {"noise"}, .threads = {2}}}}};
  for (const int percent : {0, 3, 5, 10}) {
    register_variant(suite,
                     {.name = "test/plus_" + std::to_string(percent),
                      .prepare = [=](const Shapes& shapes, const NoParams&, Context& context) {
                        return in_bands<Row>(shapes.inputs[0].width, context.threads(),
                                             is_candidate ? percent : 0);
                      }});
  }
  register_reference(suite, whole_image<Row>);
  return register_suite(suite);
}

[[maybe_unused]] const std::array registrations{
    register_unrelated(std::make_integer_sequence<int, PIXBENCH_UNRELATED_VARIANTS>()),
    register_kernel<invert>("invert", {4096, 1600}),
    register_kernel<blur>("blur", {2560, 1200}),
    register_kernel<look_up>("look_up", {1600, 800}),
    register_kernel<middle_of_middles>("middle_of_middles", {1920, 1000}),
    register_kernel<shear>("shear", {1024, 600}),
    register_kernel<tone_curve>("tone_curve", {1600, 800}),
    register_kernel<rise_length>("rise_length", {448, 400}),
    register_kernel<count_in_row>("count_in_row", {1280, 600}),
};

}  // namespace
}  // namespace pixbench::calibration
