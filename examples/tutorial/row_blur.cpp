// A new algorithm: its suite, its reference and one variant.

#include <cmath>

#include <pixbench/variant.h>
using namespace pixbench;

struct BlurParams {
  int radius = 4;
};

static Plan plan(const Shape& shape, const BlurParams&) {
  return {.inputs = {{"in", shape}}, .outputs = {{"out", shape}}, .tolerance = {.absolute = 1}};
}

static const Suite<BlurParams> suite{
    .name = "row_blur",
    .types = {PixelType::u8},
    .parameters = {{"radius", &BlurParams::radius, 1, 16, "the pixels on each side of the centre"}},
    .plan = plan,
    .checks = {.params = {{{"radius", 1}}, {{"radius", 16}}}},
};

static void reference(Inputs in, Outputs out, const BlurParams& params) {
  for (int64_t plane = 0; plane < in[0].planes; ++plane)
    for (int64_t y = 0; y < in[0].height; ++y)
      for (int64_t x = 0; x < in[0].width; ++x) {
        int sum = 0;
        for (int i = -params.radius; i <= params.radius; ++i)
          sum += in[0].nearest<uint8_t>(x + i, y, plane);
        out[0].at<uint8_t>(x, y, plane) = std::lround(sum / (2.0 * params.radius + 1));
      }
}

static const Registration declared = register_suite(suite);
static const Registration specified = register_reference(suite, reference);

// It multiplies by a 16-bit reciprocal and truncates, so it can differ from the reference by 1.
static void running_sum(Inputs in, Outputs out, const BlurParams& params) {
  const int radius = params.radius;
  const int reciprocal = 65536 / (2 * radius + 1) + 1;
  const ConstView input = in[0];
  for (int64_t plane = 0; plane < input.planes; ++plane) {
    for (int64_t y = 0; y < input.height; ++y) {
      uint8_t* row = out[0].row<uint8_t>(y, plane);
      int sum = 0;
      for (int x = -radius; x < radius; ++x) sum += input.nearest<uint8_t>(x, y, plane);
      for (int64_t x = 0; x < input.width; ++x) {
        sum += input.nearest<uint8_t>(x + radius, y, plane);
        row[x] = (sum * reciprocal) >> 16;
        sum -= input.nearest<uint8_t>(x - radius, y, plane);
      }
    }
  }
}

static const Registration offered = register_variant(
    suite,
    {.name = "mine/running_sum", .parallel = false, .prepare = without_preparation(running_sum)});
