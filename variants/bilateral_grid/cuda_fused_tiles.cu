#include <algorithm>

#include "variants/bilateral_grid/cuda_grid.h"

namespace pixbench::cuda {
namespace {

constexpr int splat_threads = 64;
constexpr int slice_width = 128;
constexpr int slice_height = 2;
constexpr std::size_t most_shared_bytes = 48 << 10;

/// Splats and blurs along z. Each thread owns one cell and keeps its bins in its own shared-memory
/// bank, so no atomics or barriers are needed.
__global__ void __launch_bounds__(splat_threads)
    splat_and_blur(Planes<const float> input, int plane, Grid grid, Bin* bins, Tiling tiling) {
  const Tiling::Corner corner = tiling.corner();
  const int column = corner.x + thread_x();
  if (column >= grid.columns) return;
  const auto own = [first = shared_memory<Bin>() + thread_x()](int z) -> Bin& {
    const int offset = z * splat_threads;
    return first[offset];
  };
  for (int z = 0; z < grid.depth; ++z) own(z) = {0, 0};

  for (int j = 0; j < grid.cell; ++j) {
    const float* row = input.nearest_row(grid.first_pixel(corner.y) + j, plane);
    for (int i = 0; i < grid.cell; i += 4) {
      const auto pack = Pack<float, 4>::load(row, grid.first_pixel(column) + i, input.width);
#pragma unroll
      for (int k = 0; k < 4; ++k) {
        const float value = __saturatef(pack.get(k));
        Bin& bin = own(grid.bin_of(value));
        if (i + k < grid.cell) bin = bin + Bin{value, 1};
      }
    }
  }
  for (int z = 0; z < grid.depth; ++z) {
    bins[grid.index(column, corner.y, z)] = blur([&](int d) {
      return z + d >= 0 && z + d < grid.depth ? own(z + d) : Bin{0, 0};
    });
  }
}

/// The cells whose pixels one block slices.
struct CellTile {
  int columns, rows;

  /// Shared memory holds the bins at the cells' corners twice: blurred along y, and then also along
  /// x. This counts the first copy.
  [[nodiscard]] __host__ __device__ int half_blurred_bins(int depth) const {
    return (columns + 5) * (rows + 1) * depth;
  }
  [[nodiscard]] std::size_t shared_bytes(int depth) const {
    return sizeof(Bin) * (half_blurred_bins(depth) + (columns + 1) * (rows + 1) * depth);
  }
};

__global__ void __launch_bounds__(slice_width* slice_height, 4)
    blur_and_slice(Planes<const float> input, Planes<float> output, int plane, Grid grid,
                   const Bin* __restrict__ bins, CellTile tile, Tiling tiling) {
  const Tiling::Corner corner = tiling.corner();
  const int first_column = corner.x / grid.cell;
  const int first_row = corner.y / grid.cell;
  // A line is one row of corners at one z.
  const int lines = (tile.rows + 1) * grid.depth;
  Bin* half_blurred = shared_memory<Bin>();
  Bin* blurred = half_blurred + tile.half_blurred_bins(grid.depth);

  for_each_in_block(tile.columns + 5, lines, [&](int i, int line) {
    // No pixel reads a corner outside the grid, so clamping is harmless.
    const int column = min(first_column + i, grid.columns - 1);
    const int row = min(first_row + 2 + line / grid.depth, grid.rows - 3);
    half_blurred[line * (tile.columns + 5) + i] =
        blur([&](int d) { return bins[grid.index(column, row + d, line % grid.depth)]; });
  });
  __syncthreads();
  for_each_in_block(tile.columns + 1, lines, [&](int i, int line) {
    blurred[line * (tile.columns + 1) + i] =
        blur([&](int d) { return half_blurred[line * (tile.columns + 5) + i + 2 + d]; });
  });
  __syncthreads();

  const int x = corner.x + thread_x();
  if (thread_x() >= tiling.width || x >= input.width) return;
  const float step = 1.0F / static_cast<float>(grid.cell);
  const float fx = static_cast<float>(thread_x() % grid.cell) * step;
  for (int row = thread_y(); row < tile.rows; row += slice_height) {
    const int offset = row * grid.depth * (tile.columns + 1) + thread_x() / grid.cell;
    const Bin* cell = blurred + offset;
    const int top = corner.y + row * grid.cell;
#pragma unroll 4
    for (int y = top; y < min(top + grid.cell, input.height); ++y) {
      output.row(y, plane)[x] = grid.slice(
          __saturatef(__ldg(input.row(y, plane) + x)), fx, static_cast<float>(y - top) * step,
          [&](int i, int j, int z) { return cell[(j * grid.depth + z) * (tile.columns + 1) + i]; });
    }
  }
}

CellTile largest_tile(const Grid& grid) {
  CellTile tile{slice_width / grid.cell, std::max(2, 64 / grid.cell)};
  while (tile.shared_bytes(grid.depth) > most_shared_bytes)
    (tile.rows > 2 ? tile.rows : tile.columns) /= 2;
  return tile;
}

Prepared prepare(const Shapes& shapes, const BilateralGridParams& params, Context& /*context*/) {
  const Shape& image = shapes.inputs[0];
  const Grid grid(image, params);
  const CellTile tile = largest_tile(grid);
  const Tiling cells({image.type, grid.columns, grid.rows}, splat_threads, 1);
  const Tiling pixels({image.type, image.width, image.height}, tile.columns * grid.cell,
                      tile.rows * grid.cell);
  return [=, bins = allocate<Bin>(grid.bins())](Inputs inputs, Outputs outputs, Context& context) {
    const Planes<const float> input(inputs[0]);
    for (int plane = 0; plane < inputs[0].planes; ++plane) {
      launch(context, {cells.blocks, dim3(splat_threads), sizeof(Bin) * splat_threads * grid.depth},
             splat_and_blur, input, plane, grid, bins.get(), cells);
      launch(
          context, {pixels.blocks, dim3(slice_width, slice_height), tile.shared_bytes(grid.depth)},
          blur_and_slice, input, Planes<float>(outputs[0]), plane, grid, bins.get(), tile, pixels);
    }
  };
}

const Registration registration = cuda::register_variant(
    bilateral_grid_suite(), {.name = "fused_tiles",
                             .idea = "Two launches: splat with the blur along z, then the other "
                                     "blurs with the slice, each in shared memory.",
                             .prepare = prepare});

}  // namespace
}  // namespace pixbench::cuda
