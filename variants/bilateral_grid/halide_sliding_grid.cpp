#include "variants/bilateral_grid/halide_algorithm.h"

void pixbench::BilateralGrid::schedule() {
  const int lanes = natural_vector_size<float>();
  const int s = s_sigma;
  const Var strip("strip"), cell_row("cell_row"), lane("lane"), zi("zi"), xi("xi"), chunk("chunk");

  output.split(y, cell_row, y, s, TailStrategy::GuardWithIf)
      .split(cell_row, strip, cell_row, 34, TailStrategy::GuardWithIf)
      .split(x, chunk, x, 256, TailStrategy::GuardWithIf)
      .vectorize(x, lanes, TailStrategy::GuardWithIf)
      .parallel(strip);

  // A bin's value and weight lie side by side, and a cell's bins one after another.
  for (Func stage : {grid, blur_z, blur_x, blur_y, along_y}) {
    stage.reorder_storage(c, z, x, y)
        .bound(c, 0, 2)
        .split(z, z, zi, lanes / 2, TailStrategy::RoundUp)
        .reorder(c, zi, x, z, y)
        .vectorize(c)
        .vectorize(zi);
  }
  grid.compute_at(blur_x, y);
  blur_z.compute_at(blur_x, y);
  blur_x.store_at(output, strip).compute_at(output, cell_row).fold_storage(y, 8);
  blur_y.store_at(output, strip).compute_at(output, cell_row).fold_storage(y, 2);
  along_y.compute_at(output, chunk);

  // Successive adds go to different cells, and so never wait for one another.
  grid.update()
      .split(x, x, xi, 4, TailStrategy::RoundUp)
      .reorder(c, xi, in_cell.x, x, in_cell.y, y)
      .vectorize(c)
      .unroll(xi);
  value.compute_at(grid, in_cell.y).vectorize(x, lanes);
  bin.compute_at(grid, in_cell.y).vectorize(x, lanes);

  // One four-lane load fetches value and weight at z and z + 1.
  lower_bin.compute_at(output, chunk).vectorize(x, lanes, TailStrategy::GuardWithIf);
  along_x.compute_at(output, chunk)
      .reorder_storage(c, z, x, y)
      .bound(c, 0, 2)
      .bound(z, 0, 2)
      .reorder(c, z, x, y)
      .vectorize(c)
      .vectorize(z)
      .unroll(x, s, TailStrategy::GuardWithIf);
}

HALIDE_REGISTER_GENERATOR(pixbench::BilateralGrid, bilateral_grid)
