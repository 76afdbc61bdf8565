#pragma once

// The parts of the grid's CPU schedule that do not depend on where the grid's rows are stored.

#include "variants/bilateral_grid/halide_stages.h"

namespace pixbench {

/// A bin's value and weight lie side by side, and a cell's bins one after another.
inline void put_bins_in_lanes(GridStages& g, int bins_per_vector) {
  const Halide::Var zi("zi");
  for (Halide::Func stage : {g.grid, g.blur_z, g.blur_x, g.blur_y, g.along_y}) {
    stage.reorder_storage(g.c, g.z, g.x, g.y)
        .bound(g.c, 0, 2)
        .split(g.z, g.z, zi, bins_per_vector, Halide::TailStrategy::RoundUp)
        .reorder(g.c, zi, g.x, g.z, g.y)
        .vectorize(g.c)
        .vectorize(zi);
  }
}

/// Orders the splat so that successive additions go to different cells, and so never wait for one
/// another.
inline void splat_across_cells(GridStages& g, int lanes, const Halide::LoopLevel& storage) {
  g.grid.update()
      .reorder(g.c, g.x, g.in_cell.x, g.in_cell.y, g.y)
      .vectorize(g.c)
      .unroll(g.x, 8, Halide::TailStrategy::GuardWithIf)
      .never_partition_all();
  ;
  for (Halide::Func row : {g.value, g.bin})
    row.compute_at(g.grid, g.in_cell.y).hoist_storage(storage).vectorize(g.x, lanes);
}

/// The grid is interpolated in y once per output row. One four-lane load then fetches a pixel's
/// value and weight at z and z + 1.
inline void slice_by_rows(GridStages& g, int lanes, int cell_side, const Halide::LoopLevel& row) {
  g.along_y.compute_at(row);
  g.lower_bin.compute_at(row).vectorize(g.x, lanes, Halide::TailStrategy::GuardWithIf);
  g.along_x.compute_at(row)
      .reorder_storage(g.c, g.z, g.x, g.y)
      .bound(g.c, 0, 2)
      .bound(g.z, 0, 2)
      .reorder(g.c, g.z, g.x, g.y)
      .vectorize(g.c)
      .vectorize(g.z)
      .unroll(g.x, cell_side, Halide::TailStrategy::GuardWithIf);
}

}  // namespace pixbench
