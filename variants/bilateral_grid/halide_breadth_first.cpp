#include "variants/bilateral_grid/halide_algorithm.h"

void pixbench::BilateralGrid::schedule() {
  constexpr int lanes = 4;
  grid.compute_root().vectorize(x, lanes).parallel(z);
  grid.update().reorder(c, in_cell.x, in_cell.y, x, y).unroll(c).parallel(y);
  for (Func blurred : {blur_z, blur_x, blur_y}) {
    blurred.compute_root().reorder(x, y, c, z).vectorize(x, lanes).parallel(z);
  }
  output.vectorize(x, lanes, TailStrategy::GuardWithIf).parallel(y, 32, TailStrategy::GuardWithIf);
}

HALIDE_REGISTER_GENERATOR(pixbench::BilateralGrid, bilateral_grid)
