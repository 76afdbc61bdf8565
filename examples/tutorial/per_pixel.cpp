#include <pixbench/suites/transpose.h>
#include <pixbench/variant.h>
using namespace pixbench;

static void per_pixel(Inputs in, Outputs out, const TransposeParams&) {
  for (int64_t plane = 0; plane < in[0].planes; ++plane)
    for (int64_t y = 0; y < in[0].height; ++y)
      for (int64_t x = 0; x < in[0].width; ++x)
        out[0].at<uint8_t>(y, x, plane) = in[0].at<uint8_t>(x, y, plane);
}

static const Registration registration =
    register_variant(transpose_suite(), {.name = "mine/per_pixel",
                                         .types = {PixelType::u8},
                                         .parallel = false,
                                         .prepare = without_preparation(per_pixel)});
