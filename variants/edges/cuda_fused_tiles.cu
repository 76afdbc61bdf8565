#include "suites/edges.h"
#include "variants/bilateral_grid/cuda_cell_sums.h"

namespace pixbench::cuda {
namespace {

using Sum = unsigned long long;

constexpr int cell = edges_grid.s_sigma;
constexpr int tile_width = 128;
constexpr int tile_height = 64;
constexpr int thread_rows = 4;
constexpr int rows_per_thread = tile_height / thread_rows;

// Sobel needs one more pixel on each side, and a whole pack keeps the loads aligned.
constexpr int margin = 4;
using SmoothTile = float[tile_height + 2][tile_width + 2 * margin];

__global__ void __launch_bounds__(tile_width* thread_rows, 2)
    slice_and_differentiate(Planes<const std::uint8_t> input, Planes<std::uint8_t> output,
                            CellSums<Sum> sums, BlurredTile cells, Tiling tiling) {
  const Tiling::Corner corner = tiling.corner();
  const int first_column = corner.x / cell - 1;
  const int first_row = corner.y / cell - 1;
  cells.fill(sums, first_column, first_row, corner.plane);

  auto& smooth = *reinterpret_cast<SmoothTile*>(shared_memory<uint4>() + ceil_div(cells.bins(), 2));
  for_each_in_block((tile_width + 2 * margin) / 4, tile_height + 2, [&](int i, int j) {
    const int left = corner.x - margin + 4 * i;
    const int y = clamped(corner.y - 1 + j, 0, input.height - 1);
    const auto pixels = Pack<std::uint8_t, 4>::load(input.row(y, corner.plane), left, input.width);
    Pack<float, 4> values{};
#pragma unroll
    for (int k = 0; k < 4; ++k) {
      const int x = clamped(left + k, 0, input.width - 1);
      const float value = cells.slice(
          sums.grid, intensity_of(pixels.get(k)), x / cell - first_column, y / cell - first_row,
          static_cast<float>(x % cell) / cell, static_cast<float>(y % cell) / cell);
      values.set(k, value * sqrtf(value));
    }
    values.store_whole(smooth[j] + std::ptrdiff_t{4} * i);
  });
  __syncthreads();

  // Each thread moves down one column, and keeps the terms of the last two rows.
  const int x = corner.x + thread_x();
  const int top = thread_y() * rows_per_thread;
  float across[3] = {};
  float along[3] = {};
#pragma unroll
  for (int j = 0; j < rows_per_thread + 2; ++j) {
    const float* centre = &smooth[top + j][margin + thread_x()];
    across[j % 3] = centre[1] - centre[-1];
    along[j % 3] = centre[-1] + 2 * centre[0] + centre[1];
    const int y = corner.y + top + j - 2;
    if (j < 2 || !output.holds(x, y)) continue;
    const float dx = across[(j + 1) % 3] + 2 * across[(j + 2) % 3] + across[j % 3];
    const float dy = along[j % 3] - along[(j + 1) % 3];
    output.row(y, corner.plane)[x] =
        static_cast<std::uint8_t>(255 * __saturatef(sqrtf(dx * dx + dy * dy)));
  }
}

Prepared prepare(const Shapes& shapes, const NoParams& /*params*/, Context& /*context*/) {
  const Splatter<Sum> splat(shapes.inputs[0], edges_grid);
  const BlurredTile cells{tile_width / cell + 2, tile_height / cell + 2, splat.sums().grid.depth};
  const Tiling tiling(shapes.inputs[0], tile_width, tile_height);
  const std::size_t shared_bytes = sizeof(uint4) * ceil_div(cells.bins(), 2) + sizeof(SmoothTile);
  return [=](Inputs inputs, Outputs outputs, Context& context) {
    const Planes<const std::uint8_t> input(inputs[0]);
    splat(input, context);
    launch(context, {tiling.blocks, dim3(tile_width, thread_rows), shared_bytes},
           slice_and_differentiate, input, Planes<std::uint8_t>(outputs[0]), splat.sums(), cells,
           tiling);
  };
}

const Registration registration = cuda::register_variant(
    edges_suite(), {.name = "fused_tiles",
                    .idea = "Two launches: the splat, then the blurs, the slice, gamma and Sobel "
                            "on a tile in shared memory.",
                    .prepare = prepare});

}  // namespace
}  // namespace pixbench::cuda
