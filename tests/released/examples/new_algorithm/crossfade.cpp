#include <cmath>

#include <pixbench/variant.h>

#include "imaging.h"

using namespace pixbench;
using std::int64_t;
using std::uint8_t;

namespace {

struct Params {
  int fade = 100;
};

Plan plan(const Shape& shape, const Params& /*params*/) {
  const Shape half{shape.type, (shape.width + 1) / 2, (shape.height + 1) / 2, shape.planes};
  // The reference rounds, and a variant may truncate.
  return {.inputs = {{"from", shape}, {"to", shape}},
          .outputs = {{"preview", half}},
          .tolerance = {.absolute = 1}};
}

const Suite<Params> suite{
    .name = "crossfade",
    .summary = "A mix of two RGB images, at half their size.",
    .types = {PixelType::u8},
    .planes = 3,
    .parameters = {{"fade", &Params::fade, 0, 256, "the second image's share, in 256ths"}},
    .plan = plan,
    .checks = {.params = {{{"fade", 100}}, {{"fade", 256}}}},
};

void reference(Inputs in, Outputs out, const Params& params) {
  for (int64_t plane = 0; plane < out[0].planes; ++plane) {
    for (int64_t y = 0; y < out[0].height; ++y) {
      for (int64_t x = 0; x < out[0].width; ++x) {
        const auto mean = [&](const ConstView& image) {
          double sum = 0;
          for (int i = 0; i < 4; ++i)
            sum += image.nearest<uint8_t>(2 * x + i % 2, 2 * y + i / 2, plane);
          return sum / 4;
        };
        out[0].at<uint8_t>(x, y, plane) =
            std::lround(std::lerp(mean(in[0]), mean(in[1]), params.fade / 256.0));
      }
    }
  }
}

Prepared prepare(const Shapes& shapes, const Params& params, Context& /*context*/) {
  return [params, width = shapes.inputs[0].width](Inputs in, Outputs out, Context& context) {
    context.parallel_for(out[0].height, [&](int64_t y, int /*thread*/) {
      const auto rows = [&](const ConstView& image) {
        return imaging::RowPair{image.row<uint8_t>(2 * y),
                                image.row<uint8_t>(std::min(2 * y + 1, image.height - 1))};
      };
      imaging::crossfade_halved(rows(in[0]), rows(in[1]), width, params.fade,
                                out[0].row<uint8_t>(y));
    });
  };
}

const Registration declared = register_suite(suite);
const Registration specified = register_reference(suite, reference);
const Registration offered = register_variant(suite, {.name = "imaging/row_pairs",
                                                      .idea = "One pass over interleaved rows.",
                                                      .interleaved = true,
                                                      .prepare = prepare});

}  // namespace
