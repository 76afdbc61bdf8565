#include "suites/edges.h"

namespace pixbench {
namespace {

Plan plan(const Shape& shape, const NoParams& /*params*/) {
  const Plan grid = bilateral_grid_suite().plan(shape.as(PixelType::f32), edges_grid);
  const auto pixels = static_cast<double>(shape.pixels());
  // These count the scaling, the power, the two gradients, and the gradient magnitude.
  constexpr double further_operations = 1 + 2 + 2 * 7 + 5;
  return {.inputs = {{"input", shape}},
          .outputs = {{"output", shape}},
          .tolerance = {.absolute = 1},
          .operations = grid.operations + pixels * further_operations,
          .reference_steps = grid.reference_steps + pixels * 8,
          .reach = RowReach{edges_reach, edges_grid.s_sigma}};
}

Presets presets() {
  const std::vector<std::string> squares{"squares"};
  const auto at = [&](std::vector<Size> sizes) {
    return Sweep{.sizes = std::move(sizes),
                 .datasets = squares,
                 .threads = {1, all_threads},
                 .ranks = {1, 2}};
  };
  // The half-height images are for measuring weak scaling.
  return {.quick = {{.sizes = {{1920, 1080}}, .datasets = squares}},
          .standard = {at({{3840, 1080}, {3840, 2160}})},
          .full = {at({{256, 256}, {1920, 1080}, {3840, 2160}, {7680, 2160}, {7680, 4320}})},
          .gpu = {{.sizes = {{7680, 4320}}, .datasets = squares}}};
}

const Registration registration = register_suite(edges_suite());

}  // namespace

const Suite<NoParams>& edges_suite() {
  static const Suite<NoParams> suite{
      .name = "edges",
      .summary = "A pipeline: bilateral grid, gamma, and the length of the Sobel gradient.",
      .types = {PixelType::u8},
      .plan = plan,
      .presets = presets(),
      // These sizes give the ranks bands that are empty, thinner than the ghost zone, or thick
      // enough to have an interior.
      .checks = {.extra = {{.sizes = {{37, 5}, {131, 101}, {35, 131, 2}, {203, 397}, {77, 1013}},
                            .datasets = {"squares", "scene"},
                            .ranks = {1, 2, 3, 7}}}},
      .counters = {{"scratch_bytes", "the memory that prepare sets aside, for all threads"},
                   {"machines", "the number of machines that an MPI job ran on"}},
  };
  return suite;
}

}  // namespace pixbench
