#include <algorithm>

#include "variants/bilateral_grid/cuda_cell_sums.h"

namespace pixbench::cuda {
namespace {

constexpr int slice_threads = 512;
constexpr int largest_tile_side = 128;
constexpr std::size_t most_shared_bytes = 48 << 10;

/// Each thread slices one column of pixels through one row of cells at a time.
template <class Sum>
__global__ void __launch_bounds__(slice_threads, 2)
    blur_and_slice(Planes<const float> input, Planes<float> output, CellSums<Sum> sums,
                   BlurredTile tile, Tiling tiling) {
  const Grid& grid = sums.grid;
  const Tiling::Corner corner = tiling.corner();
  tile.fill(sums, corner.x / grid.cell, corner.y / grid.cell, corner.plane);

  const float step = 1.0F / static_cast<float>(grid.cell);
  for_each_in_block(tiling.width, tile.rows, [&](int i, int row) {
    const int x = corner.x + i;
    const int top = corner.y + row * grid.cell;
    if (x >= input.width) return;
#pragma unroll 4
    for (int y = top; y < min(top + grid.cell, input.height); ++y) {
      output.row(y, corner.plane)[x] =
          tile.slice(grid, intensity_of(__ldg(input.row(y, corner.plane) + x)), i / grid.cell, row,
                     static_cast<float>(i % grid.cell) * step, static_cast<float>(y - top) * step);
    }
  });
}

BlurredTile largest_tile(const Grid& grid) {
  BlurredTile tile{largest_tile_side / grid.cell, largest_tile_side / grid.cell, grid.depth};
  while (sizeof(Bin) * tile.bins() > most_shared_bytes)
    (tile.rows >= tile.columns ? tile.rows : tile.columns) /= 2;
  return tile;
}

template <class Sum>
Kernel filter_with(const Shape& image, const BilateralGridParams& params) {
  const Splatter<Sum> splat(image, params);
  const BlurredTile tile = largest_tile(splat.sums().grid);
  const Tiling tiling(image, tile.columns * params.s_sigma, tile.rows * params.s_sigma);
  return [=](Inputs inputs, Outputs outputs, Context& context) {
    const Planes<const float> input(inputs[0]);
    splat(input, context);
    launch(context, {tiling.blocks, dim3(slice_threads), sizeof(Bin) * tile.bins()},
           blur_and_slice<Sum>, input, Planes<float>(outputs[0]), splat.sums(), tile, tiling);
  };
}

Prepared prepare(const Shapes& shapes, const BilateralGridParams& params, Context& /*context*/) {
  return (params.s_sigma <= largest_narrow_cell
              ? filter_with<unsigned>
              : filter_with<unsigned long long>)(shapes.inputs[0], params);
}

const Registration registration = cuda::register_variant(
    bilateral_grid_suite(), {.name = "fused_tiles",
                             .idea = "Two launches: a splat into packed integer sums, then all "
                                     "three blurs with the slice, each in shared memory.",
                             .prepare = prepare});

}  // namespace
}  // namespace pixbench::cuda
