#include "variants/transpose/halide_algorithm.h"

void pixbench::Transpose::schedule() {
  const int bytes = input.type().bytes();
  const int block = bytes == 8 ? 4 : 8;
  const int tile = std::max(32, 64 / bytes);
  const Var tile_x("tile_x"), tile_y("tile_y"), xi("xi"), yi("yi");
  const Expr large = output.width() >= tile && output.height() >= tile;

  output.specialize(large)
      .tile(x, y, tile_x, tile_y, x, y, tile, tile, TailStrategy::ShiftInwards)
      .tile(x, y, xi, yi, block, block)
      .vectorize(xi)
      .unroll(yi)
      .parallel(tile_y);
  rows.compute_at(output, x).specialize(large).vectorize(x, block).unroll(y, block);
  columns.compute_at(output, x).reorder_storage(y, x).specialize(large).vectorize(x, block).unroll(
      y, block);
}

HALIDE_REGISTER_GENERATOR(pixbench::Transpose, transpose)
