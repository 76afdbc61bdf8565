#include "variants/rotate/halide_algorithm.h"

void pixbench::Rotate::schedule() {
  const Var tile_x("tile_x"), tile_y("tile_y");
  matrix.compute_root();
  output.tile(x, y, tile_x, tile_y, x, y, 64, 32, TailStrategy::GuardWithIf)
      .vectorize(x, 8)
      .parallel(tile_y);
  output.specialize(method == 1);
}

HALIDE_REGISTER_GENERATOR(pixbench::Rotate, rotate)
