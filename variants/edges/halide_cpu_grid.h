#pragma once

#include "variants/edges/halide_algorithm.h"

/// Both CPU schedules treat the grid alike, so they differ only in what they fuse. It has a cell
/// for 256 pixels, and is stored whole.
inline void pixbench::Edges::schedule_grid_on_cpu(const Func& sliced_by) {
  const int lanes = natural_vector_size<float>();
  const Var zi("zi");
  for (Func stage : {grid, blur_z, blur_x, blur_y, along_y}) {
    stage.reorder_storage(c, z, x, y)
        .bound(c, 0, 2)
        .split(z, z, zi, 4, TailStrategy::RoundUp)
        .reorder(c, zi, z, x, y)
        .vectorize(c)
        .vectorize(zi);
  }
  for (Func stage : {blur_x, blur_y}) stage.compute_root().parallel(y);
  for (Func stage : {grid, blur_z}) stage.compute_at(blur_x, y);
  // Successive adds go to different cells, and so never wait for one another.
  grid.update()
      .reorder(c, x, in_cell.x, in_cell.y, y)
      .vectorize(c)
      .unroll(x, 4, TailStrategy::RoundUp)
      .never_partition_all();
  for (Func stage : {value, bin})
    stage.compute_at(grid, in_cell.y).hoist_storage(blur_x, y).vectorize(x, lanes);

  // One four-lane load fetches value and weight at z and z + 1.
  along_y.compute_at(sliced_by, y);
  lower_bin.compute_at(sliced_by, y).vectorize(x, lanes, TailStrategy::GuardWithIf);
  along_x.compute_at(sliced_by, y)
      .reorder_storage(c, z, x, y)
      .bound(c, 0, 2)
      .bound(z, 0, 2)
      .reorder(c, z, x, y)
      .vectorize(c)
      .vectorize(z)
      .unroll(x, edges_grid.s_sigma, TailStrategy::GuardWithIf);
}
