#include "variants/bilateral_grid/cuda_grid.h"

namespace pixbench::cuda {
namespace {

constexpr int side = 16;
constexpr int blur_threads = 256;

__global__ void splat(Planes<const float> input, int plane, Grid grid, Bin* bins, Tiling tiling) {
  const Tiling::Corner corner = tiling.corner();
  const int column = corner.x + thread_x();
  const int row = corner.y + thread_y();
  if (column >= grid.columns || row >= grid.rows) return;
  for (int z = 0; z < grid.depth; ++z) bins[grid.index(column, row, z)] = {0, 0};
  for (int j = 0; j < grid.cell; ++j) {
    for (int i = 0; i < grid.cell; ++i) {
      const float value = __saturatef(
          input.nearest(grid.first_pixel(column) + i, grid.first_pixel(row) + j, plane));
      Bin& bin = bins[grid.index(column, row, grid.bin_of(value))];
      bin = bin + Bin{value, 1};
    }
  }
}

/// Blurs along an axis of `length` bins that lie `stride` apart. Bins past either end count as
/// zero.
__global__ void blur_axis(const Bin* from, Bin* to, std::int64_t count, std::int64_t stride,
                          int length) {
  const std::int64_t index = std::int64_t{blockIdx.x} * blur_threads + thread_x();
  if (index >= count) return;
  const auto along = static_cast<int>(index / stride % length);
  to[index] = blur([&](int d) {
    return along + d >= 0 && along + d < length ? from[index + d * stride] : Bin{0, 0};
  });
}

__global__ void slice(Planes<const float> input, Planes<float> output, int plane, Grid grid,
                      const Bin* bins, Tiling tiling) {
  const Tiling::Corner corner = tiling.corner();
  const int x = corner.x + thread_x();
  const int y = corner.y + thread_y();
  if (!input.holds(x, y)) return;
  const auto fraction = [&](int at) {
    return static_cast<float>(at % grid.cell) / static_cast<float>(grid.cell);
  };
  output.row(y, plane)[x] = grid.slice(
      __saturatef(input.row(y, plane)[x]), fraction(x), fraction(y), [&](int i, int j, int z) {
        return bins[grid.index(x / grid.cell + 2 + i, y / grid.cell + 2 + j, z)];
      });
}

Prepared prepare(const Shapes& shapes, const BilateralGridParams& params, Context& /*context*/) {
  const Shape& image = shapes.inputs[0];
  const Grid grid(image, params);
  const Tiling cells({image.type, grid.columns, grid.rows}, side, side);
  const Tiling pixels({image.type, image.width, image.height}, side, side);
  return [=, a = allocate<Bin>(grid.bins()), b = allocate<Bin>(grid.bins())](
             Inputs inputs, Outputs outputs, Context& context) {
    const Planes<const float> input(inputs[0]);
    const auto blur_along = [&](const Bin* from, Bin* to, std::int64_t stride, int length) {
      launch(context, {ceil_div(grid.bins(), blur_threads), dim3(blur_threads)}, blur_axis, from,
             to, grid.bins(), stride, length);
    };
    for (int plane = 0; plane < inputs[0].planes; ++plane) {
      launch(context, {cells.blocks, dim3(side, side)}, splat, input, plane, grid, a.get(), cells);
      blur_along(a.get(), b.get(), grid.columns, grid.depth);
      blur_along(b.get(), a.get(), 1, grid.columns);
      blur_along(a.get(), b.get(), std::int64_t{grid.columns} * grid.depth, grid.rows);
      launch(context, {pixels.blocks, dim3(side, side)}, slice, input, Planes<float>(outputs[0]),
             plane, grid, b.get(), pixels);
    }
  };
}

const Registration registration = cuda::register_variant(
    bilateral_grid_suite(),
    {.name = "stage_by_stage",
     .idea = "One launch for each of splat, three blurs and slice, through device memory.",
     .role = Role::baseline,
     .prepare = prepare});

}  // namespace
}  // namespace pixbench::cuda
