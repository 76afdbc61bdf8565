// One kernel that is right only for some widths, registered twice: as a deliberately wrong variant,
// and as one that declines the other widths.

#include <pixbench/suites/transpose.h>
#include <pixbench/variant.h>
using namespace pixbench;

static void strips(Inputs in, Outputs out, const TransposeParams&) {
  for (int64_t plane = 0; plane < in[0].planes; ++plane)
    for (int64_t left = 0; left + 8 <= in[0].width; left += 8)
      for (int64_t y = 0; y < in[0].height; ++y)
        for (int64_t x = left; x < left + 8; ++x)
          out[0].at<uint8_t>(y, x, plane) = in[0].at<uint8_t>(x, y, plane);
}

static const Registration broken =
    register_variant(transpose_suite(), {.name = "broken/strips",
                                         .types = {PixelType::u8},
                                         .parallel = false,
                                         .prepare = without_preparation(strips)});

static Prepared prepare_strips(const Shapes& shapes, const TransposeParams& params, Context&) {
  if (shapes.inputs[0].width % 8 != 0) return Decline{"the width is not a multiple of 8"};
  return [params](Inputs in, Outputs out, Context&) { strips(in, out, params); };
}

static const Registration declining =
    register_variant(transpose_suite(), {.name = "mine/strips",
                                         .types = {PixelType::u8},
                                         .parallel = false,
                                         .prepare = prepare_strips});
