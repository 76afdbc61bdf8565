#pragma once

#include "variants/bilateral_grid/halide_cpu_schedule.h"
#include "variants/edges/halide_algorithm.h"

/// Both CPU schedules share this schedule for the grid, so they differ only in what they fuse. The
/// grid has only one cell per 256 pixels, so it is stored whole.
inline void pixbench::Edges::schedule_grid_on_cpu(const Func& sliced_by) {
  const int lanes = natural_vector_size<float>();
  put_bins_in_lanes(*this, 4);
  for (Func stage : {blur_x, blur_y}) stage.compute_root().parallel(y);
  for (Func stage : {grid, blur_z}) stage.compute_at(blur_x, y);
  splat_across_cells(*this, lanes, {blur_x, y});
  slice_by_rows(*this, lanes, edges_grid.s_sigma, {sliced_by, y});
}
