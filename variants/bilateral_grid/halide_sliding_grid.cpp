#include "variants/bilateral_grid/halide_algorithm.h"
#include "variants/bilateral_grid/halide_cpu_schedule.h"

void pixbench::BilateralGrid::schedule() {
  const int lanes = natural_vector_size<float>();
  const int s = s_sigma;
  const Var strip("strip"), cell_row("cell_row"), chunk("chunk");

  // Each strip recomputes five grid rows, which favours few strips. A few strips per thread still
  // help to balance the load.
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

  const LoopLevel in_strip(output, strip);
  put_bins_in_lanes(*this, std::max(4, lanes / 2));
  // Rows of the grid are kept in a ring buffer.
  for (Func stage : {grid, blur_z}) stage.compute_at(blur_x, y).hoist_storage(in_strip);
  blur_x.store_at(in_strip).compute_at(output, cell_row).fold_storage(y, 8);
  // If blur_y were a ring buffer too, Halide would compute three rows of blur_x for each row of
  // cells.
  blur_y.compute_at(output, cell_row).hoist_storage(in_strip);

  splat_across_cells(*this, lanes, in_strip);
  slice_by_rows(*this, lanes, s, {output, y});
  for (Func row : {along_y, lower_bin, along_x}) row.hoist_storage(in_strip);
}

HALIDE_REGISTER_GENERATOR(pixbench::BilateralGrid, bilateral_grid)
