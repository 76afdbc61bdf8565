#include "variants/edges/halide_cpu_grid.h"

void pixbench::Edges::schedule() {
  const int lanes = natural_vector_size<float>();
  const Var strip("strip");
  output.split(y, strip, y, 64, TailStrategy::GuardWithIf)
      .vectorize(x, lanes, TailStrategy::GuardWithIf)
      .never_partition(strip, y)
      .parallel(strip);
  gamma.store_at(output, strip)
      .compute_at(output, y)
      .fold_storage(y, 4)
      .vectorize(x, lanes, TailStrategy::GuardWithIf);
  schedule_grid_on_cpu(gamma);
}

HALIDE_REGISTER_GENERATOR(pixbench::Edges, edges)
