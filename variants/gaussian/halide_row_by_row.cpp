#include "variants/gaussian/halide_algorithm.h"

void pixbench::Gaussian::schedule() {
  const int lanes = natural_vector_size<float>();
  const Var strip("strip");
  for (Func table : {total, weight}) table.compute_root();
  output.split(y, strip, y, 32, TailStrategy::GuardWithIf)
      .vectorize(x, 2 * lanes, TailStrategy::GuardWithIf)
      .parallel(strip);
  columns.compute_at(output, y).vectorize(x, lanes, TailStrategy::GuardWithIf);
  columns.update().reorder(x, tap).vectorize(x, 2 * lanes, TailStrategy::GuardWithIf);
  padded.compute_at(output, y).vectorize(x, lanes, TailStrategy::RoundUp);
  rows.compute_at(output, x).vectorize(x, 2 * lanes, TailStrategy::RoundUp);
  rows.update().vectorize(x, 2 * lanes, TailStrategy::RoundUp);
}

HALIDE_REGISTER_GENERATOR(pixbench::Gaussian, gaussian)
