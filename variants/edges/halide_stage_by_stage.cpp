#include "variants/edges/halide_cpu_grid.h"

void pixbench::Edges::schedule() {
  const Var strip("strip");
  for (Func stage : {gray, filtered, gamma, dx, dy, Func(output)}) {
    stage.compute_root()
        .split(y, strip, y, 16, TailStrategy::GuardWithIf)
        .vectorize(x, natural_vector_size<float>(), TailStrategy::GuardWithIf)
        .never_partition(strip, y)
        .parallel(strip);
  }
  dy.compute_with(dx, x);
  schedule_grid_on_cpu(filtered);
}

HALIDE_REGISTER_GENERATOR(pixbench::Edges, edges)
