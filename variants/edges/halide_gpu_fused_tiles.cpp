#include "variants/edges/halide_algorithm.h"

void pixbench::Edges::schedule() {
  const Var block_x("block_x"), block_y("block_y"), pass("pass");
  // The grid is small, so its stages are stored whole, with a thread for each cell.
  for (Func stage : {grid, blur_x, blur_y}) {
    stage.compute_root()
        .reorder_storage(c, z, x, y)
        .bound(c, 0, 2)
        .reorder(c, z, x, y)
        .unroll(c)
        .gpu_tile(x, y, block_x, block_y, x, y, 16, 4, TailStrategy::GuardWithIf);
  }
  grid.update()
      .reorder(c, in_cell.x, in_cell.y, x, y)
      .unroll(c)
      .gpu_tile(x, y, block_x, block_y, x, y, 16, 4, TailStrategy::GuardWithIf)
      .never_partition_all();

  // With its border a tile has 32x16 pixels, which a block slices into shared memory. It does so in
  // two passes, because AMD's GPUs allow only 256 work items in a group.
  output.tile(x, y, block_x, block_y, x, y, 30, 14, TailStrategy::GuardWithIf)
      .split(y, pass, y, 7)
      .reorder(pass, x, y)
      .gpu_blocks(block_x, block_y)
      .gpu_threads(x, y)
      .never_partition_all();
  repeated.compute_at(output, block_x)
      .split(y, pass, y, 8, TailStrategy::GuardWithIf)
      .reorder(pass, x, y)
      .gpu_threads(x, y)
      .never_partition_all();
}

HALIDE_REGISTER_GENERATOR(pixbench::Edges, edges)
