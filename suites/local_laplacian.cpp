#include "suites/local_laplacian.h"

namespace pixbench {
namespace {

using Params = LocalLaplacianParams;

Plan plan(const Shape& shape, const Params& params) {
  const auto pixels = static_cast<double>(shape.width * shape.height);
  // A separable `down` costs 3.75 operations per fine pixel, and `up` 4.5. A pyramid has 4/3 as
  // many pixels as its base.
  constexpr double down = 3.75;
  constexpr double up = 4.5;
  constexpr double whole_pyramid = 4.0 / 3;
  const double remap = 4.0 * params.levels;
  const double pyramids = (params.levels + 1) * down * whole_pyramid;
  const double blend_and_collapse = (3 * up + 8) * whole_pyramid;
  constexpr double gray_and_colour = 22;
  return {.inputs = {{"input", shape}},
          .outputs = {{"output", shape}},
          .tolerance = {.absolute = 2},
          .operations = pixels * (remap + pyramids + blend_and_collapse + gray_and_colour),
          .reference_steps = pixels * params.levels * 5};
}

const Registration registration = register_suite(local_laplacian_suite());

}  // namespace

const Suite<Params>& local_laplacian_suite() {
  static const Suite<Params> suite{
      .name = "local_laplacian",
      .summary = "Edge-aware detail enhancement with a stack of Laplacian pyramids.",
      .types = {PixelType::u16},
      .planes = 3,
      .parameters = {{"levels", &Params::levels, 2, 32, "intensity levels"},
                     {"pyramid", &Params::pyramid, 1, 12, "pyramid levels"},
                     {"alpha", &Params::alpha, -8, 8, "detail gain"},
                     {"beta", &Params::beta, 0, 2, "tone compression"}},
      .plan = plan,
      .checks = {.extra = {{.sizes = {{3, 2}, {67, 45}, {261, 131}},
                            .params = {{{"levels", 2}, {"alpha", 8}, {"beta", 0}},
                                       {{"levels", 32}, {"alpha", -8}, {"beta", 2}},
                                       {{"levels", 9}, {"alpha", 0.3}, {"beta", 0.7}},
                                       {{"levels", 5}, {"alpha", 0}},
                                       {{"pyramid", 1}},
                                       {{"pyramid", 2}},
                                       {{"pyramid", 12}}},
                            .datasets = {"scene", "noise", "extremes"}},
                           // Variants may use streaming stores for a large output with
                           // cache-aligned rows.
                           {.sizes = {{1931, 1087}}, .layouts = {{.pad = 21}}}},
                 // At half this width and height, 32 intensity levels of f32 exceed 2^31 bytes.
                 .huge = {{.sizes = {{8209, 8209}}, .params = {{{"levels", 32}}}}}},
      .counters = {{"scratch_bytes", "the memory that prepare sets aside, for all threads"}},
  };
  return suite;
}

}  // namespace pixbench
