#include "variants/transpose/halide_algorithm.h"

void pixbench::Transpose::schedule() {
  const Var block_x("block_x"), block_y("block_y"), pass("pass");
  output.tile(x, y, block_x, block_y, x, y, 32, 32, TailStrategy::GuardWithIf)
      .split(y, pass, y, 8)
      .reorder(pass, x, y)
      .gpu_blocks(block_x, block_y)
      .gpu_threads(x, y)
      .unroll(pass);
  // The extra column puts the pixels of a column in different banks.
  rows.compute_at(output, block_x)
      .bound_storage(x, 33)
      .bound_storage(y, 32)
      .split(y, pass, y, 8, TailStrategy::GuardWithIf)
      .reorder(pass, x, y)
      .gpu_threads(x, y);
}

HALIDE_REGISTER_GENERATOR(pixbench::Transpose, transpose)
