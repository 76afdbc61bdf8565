#include "blur_suite.h"

using namespace pixbench;

const Suite<NoParams>& blur_suite() {
  static const Suite<NoParams> suite{
      .name = "blur",
      .summary = "The mean of 3x3 pixels, rounded down.",
      .types = {PixelType::u16},
      .plan = [](const Shape& shape, const NoParams&) {
        return Plan{.inputs = {{"input", shape}}, .outputs = {{"output", shape}}};
      }};
  return suite;
}

static void reference(Inputs in, Outputs out, const NoParams& /*params*/) {
  for (std::int64_t plane = 0; plane < out[0].planes; ++plane) {
    for (std::int64_t y = 0; y < out[0].height; ++y) {
      for (std::int64_t x = 0; x < out[0].width; ++x) {
        int sum = 0;
        for (int i = 0; i < 9; ++i)
          sum += in[0].nearest<std::uint16_t>(x + i % 3 - 1, y + i / 3 - 1, plane);
        out[0].at<std::uint16_t>(x, y, plane) = sum / 9;
      }
    }
  }
}

static const Registration declared = register_suite(blur_suite());
static const Registration specified = register_reference(blur_suite(), reference);
