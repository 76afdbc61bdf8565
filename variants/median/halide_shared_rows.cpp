#include "variants/median/halide_algorithm.h"

void pixbench::Median::schedule() {
  const int lanes = natural_vector_size(input.type());
  const Var strip("strip"), tile("tile"), lane("lane"), parity("parity");
  const int rows = radius == 1 ? 4 : 16;
  output.split(y, strip, y, 64, TailStrategy::GuardWithIf)
      .split(y, tile, y, rows, TailStrategy::GuardWithIf)
      .split(y, y, parity, 2, TailStrategy::GuardWithIf)
      .split(x, x, lane, lanes, TailStrategy::GuardWithIf)
      .reorder(lane, parity, y, x, tile, strip)
      .vectorize(lane)
      .unroll(parity)
      .parallel(strip);
  clamped.store_at(output, strip).compute_at(output, tile).vectorize(x, lanes);
  sorted_row.compute_at(output, x).vectorize(x, lanes);
  row_pair.compute_at(output, x).vectorize(x, lanes);
  core.compute_at(output, y).vectorize(x, lanes);
}

HALIDE_REGISTER_GENERATOR(pixbench::Median, median)
