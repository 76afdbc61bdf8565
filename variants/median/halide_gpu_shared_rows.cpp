#include "variants/median/halide_algorithm.h"

void pixbench::Median::schedule() {
  const Var block_x("block_x"), block_y("block_y"), parity("parity");
  output.split(y, y, parity, 2, TailStrategy::GuardWithIf)
      .gpu_tile(x, y, block_x, block_y, x, y, 32, 4, TailStrategy::GuardWithIf)
      .reorder(parity, x, y, block_x, block_y)
      .unroll(parity)
      .never_partition_all();
  // A block sorts each row of its windows once, into shared memory. The merges are in registers.
  sorted_row.compute_at(output, block_x)
      .bound_extent(x, 32)
      .bound_extent(y, 8 + 2 * radius)
      .split(y, y, parity, 4, TailStrategy::GuardWithIf)
      .reorder(x, parity, y)
      .gpu_threads(x, parity)
      .never_partition_all();
  row_pair.compute_at(output, x)
      .bound_extent(x, 1)
      .bound_extent(t, static_cast<int>(radius))
      .unroll(t);
  medians.compute_at(output, x).bound_extent(x, 1).bound_extent(t, 1);
}

HALIDE_REGISTER_GENERATOR(pixbench::Median, median)
