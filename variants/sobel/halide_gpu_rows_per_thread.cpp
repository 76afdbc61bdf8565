#include "variants/sobel/halide_algorithm.h"

void pixbench::Sobel::schedule() {
  const Var block_x("block_x"), block_y("block_y"), row("row");
  for (Func gradient : {Func(dx), Func(dy)}) {
    gradient.split(y, y, row, 4, TailStrategy::GuardWithIf)
        .gpu_tile(x, y, block_x, block_y, x, y, 64, 4, TailStrategy::GuardWithIf)
        .reorder(row, x, y, block_x, block_y)
        .unroll(row)
        .never_partition_all();
  }
  dy.compute_with(dx, row);
}

HALIDE_REGISTER_GENERATOR(pixbench::Sobel, sobel)
