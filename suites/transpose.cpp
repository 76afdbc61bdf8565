#include "suites/transpose.h"

namespace pixbench {
namespace {

using Params = TransposeParams;

Plan plan(const Shape& shape, const Params& /*params*/) {
  return {.inputs = {{"input", shape}},
          .outputs = {{"output", {shape.type, shape.height, shape.width, shape.planes}}},
          .tolerance = {.bitwise = true}};
}

Presets presets() {
  Presets all = usual_presets();
  // Rows that lie a power of two apart collide in the cache.
  all.standard.front().sizes.push_back({4096, 4096});
  all.full.front().sizes.push_back({4096, 4096});
  all.gpu.front().sizes = {{16384, 16384}};
  return all;
}

const Registration registration = register_suite(transpose_suite());

}  // namespace

const Suite<Params>& transpose_suite() {
  static const Suite<Params> suite{
      .name = "transpose",
      .summary = "Swaps rows and columns, bit for bit.",
      .types = {PixelType::u8, PixelType::u16, PixelType::f32, PixelType::c64},
      .domain = Domain::with_nans,
      .parameters = {{"conjugate",
                      &Params::conjugate,
                      0,
                      1,
                      "1 negates the imaginary parts",
                      {PixelType::c64}}},
      .plan = plan,
      .presets = presets(),
      .checks = {.params = {{}, {{"conjugate", 1}}},
                 // Variants may use streaming stores for a large output with cache-aligned rows.
                 .extra = {{.types = {PixelType::u8, PixelType::u16}, .sizes = {{2563, 2496}}},
                           {.types = {PixelType::f32, PixelType::c64},
                            .sizes = {{1603, 1021}},
                            .params = {{}, {{"conjugate", 1}}},
                            .layouts = {{.pad = 3}}}},
                 // This image has more than 2^31 pixels.
                 .huge = {{.types = {PixelType::u8}, .sizes = {{46349, 46351}}}}},
  };
  return suite;
}

}  // namespace pixbench
