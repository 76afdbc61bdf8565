#include "variants/bilateral_grid/halide_algorithm.h"

void pixbench::BilateralGrid::schedule() {
  const Var block_x("block_x"), block_y("block_y");
  for (Func stage : {grid, blur_z, blur_x, blur_y}) {
    stage.compute_root()
        .bound(c, 0, 2)
        .reorder(c, x, y, z)
        .unroll(c)
        .gpu_tile(x, y, block_x, block_y, x, y, 16, 8, TailStrategy::GuardWithIf)
        .gpu_blocks(z);
  }
  grid.update()
      .reorder(c, in_cell.x, in_cell.y, x, y)
      .unroll(c)
      .gpu_tile(x, y, block_x, block_y, x, y, 8, 8, TailStrategy::GuardWithIf)
      .never_partition_all();
  output.gpu_tile(x, y, block_x, block_y, x, y, 16, 16, TailStrategy::GuardWithIf);
}

HALIDE_REGISTER_GENERATOR(pixbench::BilateralGrid, bilateral_grid)
