#include "variants/bilateral_grid/halide_algorithm.h"

void pixbench::BilateralGrid::schedule() {
  const Var block_x("block_x"), block_y("block_y"), pass("pass");
  // A thread splats its cell into shared memory, and blurs it along z from there.
  blur_z.compute_root()
      .reorder_storage(c, x, z, y)
      .bound(c, 0, 2)
      .reorder(c, z, x, y)
      .vectorize(c)
      .gpu_tile(x, y, block_x, block_y, x, y, 32, 2, TailStrategy::RoundUp);
  grid.compute_at(blur_z, block_x)
      .reorder_storage(c, x, y, z)
      .reorder(c, z, x, y)
      .vectorize(c)
      .gpu_threads(x, y);
  grid.update()
      .reorder(c, in_cell.x, in_cell.y, x, y)
      .vectorize(c)
      .gpu_threads(x, y)
      .never_partition_all();

  // Each block computes the x and y blurs in shared memory, and slices from there.
  output.tile(x, y, block_x, block_y, x, y, 64, 16, TailStrategy::GuardWithIf)
      .split(y, pass, y, 4)
      .reorder(pass, x, y)
      .gpu_blocks(block_x, block_y)
      .gpu_threads(x, y);
  for (Func stage : {blur_x, blur_y}) {
    stage.compute_at(output, block_x)
        .reorder_storage(c, z, x, y)
        .bound(c, 0, 2)
        .vectorize(c)
        .fuse(x, z, x)
        .split(x, pass, x, 64, TailStrategy::GuardWithIf)
        .split(y, block_y, y, 4, TailStrategy::GuardWithIf)
        .reorder(c, pass, block_y, x, y)
        .gpu_threads(x, y);
  }
}

HALIDE_REGISTER_GENERATOR(pixbench::BilateralGrid, bilateral_grid)
