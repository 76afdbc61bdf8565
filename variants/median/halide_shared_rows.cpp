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
  output.never_partition(strip, tile, y).always_partition(x);
  // Constant extents keep these stages on the stack, and remove their tests for the image edge.
  sorted_row.compute_at(output, x)
      .bound_extent(x, lanes)
      .bound_extent(y, rows + 2 * radius)
      .vectorize(x);
  row_pair.compute_at(output, x)
      .bound_extent(x, lanes)
      .bound_extent(t, rows / 2 + radius - 1)
      .vectorize(x);
  medians.compute_at(output, y).bound_extent(x, lanes).bound_extent(t, 1).vectorize(x);
  if (radius == 1) {
    output.unroll(y);
    sorted_row.unroll(y);
    row_pair.unroll(t);
  }
  if (radius > 1 || input.type().bytes() == 1)
    clamped.store_at(output, strip).compute_at(output, tile).vectorize(x, lanes);
}

HALIDE_REGISTER_GENERATOR(pixbench::Median, median)
