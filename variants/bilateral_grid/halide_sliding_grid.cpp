#include "variants/bilateral_grid/halide_algorithm.h"

void pixbench::BilateralGrid::schedule() {
  const int lanes = natural_vector_size<float>();
  const int s = s_sigma;
  const Var strip("strip"), cell_row("cell_row"), zi("zi"), chunk("chunk");

  // Each strip makes five rows of the grid again, but a few for each thread even out their speeds.
  const Expr cell_rows = (output.height() + s - 1) / s;
  const Expr strips = select(threads == 1, 1, threads * max(1, cell_rows / (40 * threads)));
  const Expr strip_cells = (cell_rows + strips - 1) / strips;
  output.split(y, cell_row, y, s, TailStrategy::GuardWithIf)
      .split(cell_row, strip, cell_row, strip_cells, TailStrategy::GuardWithIf)
      .split(x, chunk, x, 256, TailStrategy::GuardWithIf)
      .reorder(x, y, chunk, cell_row, strip)
      .vectorize(x, lanes, TailStrategy::GuardWithIf)
      .never_partition(strip, cell_row, y)
      .parallel(strip);

  // A bin's value and weight lie side by side, and a cell's bins one after another.
  for (Func stage : {grid, blur_z, blur_x, blur_y, along_y}) {
    stage.reorder_storage(c, z, x, y)
        .bound(c, 0, 2)
        .split(z, z, zi, 4, TailStrategy::RoundUp)
        .reorder(c, zi, x, z, y)
        .vectorize(c)
        .vectorize(zi);
  }
  // Rows of the grid are made in chunks that stay in the first-level cache, and kept in rings.
  blur_x.split(x, chunk, x, 124, TailStrategy::RoundUp)
      .reorder(x, z, chunk, y)
      .never_partition_all();
  grid.compute_at(blur_x, chunk).hoist_storage(output, strip);
  blur_z.compute_at(blur_x, chunk).hoist_storage(output, strip);
  blur_x.store_at(output, strip).compute_at(output, cell_row).fold_storage(y, 8);
  blur_y.split(x, chunk, x, 32, TailStrategy::GuardWithIf).reorder(x, z, chunk, y);
  blur_y.store_at(output, strip).compute_at(output, cell_row).fold_storage(y, 2);
  along_y.compute_at(output, y).hoist_storage(output, strip);

  // Successive adds go to different cells, and so never wait for one another.
  grid.update()
      .reorder(c, x, in_cell.x, in_cell.y, y)
      .vectorize(c)
      .unroll(x, 4, TailStrategy::RoundUp)
      .never_partition_all();
  value.compute_at(grid, in_cell.y).hoist_storage(output, strip).vectorize(x, lanes);
  bin.compute_at(grid, in_cell.y).hoist_storage(output, strip).vectorize(x, lanes);

  // One four-lane load fetches value and weight at z and z + 1.
  lower_bin.compute_at(output, y)
      .hoist_storage(output, strip)
      .vectorize(x, lanes, TailStrategy::GuardWithIf);
  along_x.compute_at(output, y)
      .hoist_storage(output, strip)
      .reorder_storage(c, z, x, y)
      .bound(c, 0, 2)
      .bound(z, 0, 2)
      .reorder(c, z, x, y)
      .vectorize(c)
      .vectorize(z)
      .unroll(x, s, TailStrategy::GuardWithIf);
}

HALIDE_REGISTER_GENERATOR(pixbench::BilateralGrid, bilateral_grid)
