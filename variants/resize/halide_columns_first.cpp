#include "variants/resize/halide_algorithm.h"

void pixbench::Resize::schedule() {
  const int lanes = natural_vector_size<float>();
  const Var strip("strip");
  for (Axis* axis : {&across, &down}) {
    for (Func table : {axis->first, axis->raw, axis->total, axis->weight}) table.compute_root();
  }
  output.split(y, strip, y, 8, TailStrategy::GuardWithIf)
      .vectorize(x, lanes, TailStrategy::GuardWithIf)
      .parallel(strip);
  columns.compute_at(output, y).vectorize(x, lanes, TailStrategy::GuardWithIf);
  columns.update().reorder(x, down.tap).vectorize(x, 2 * lanes, TailStrategy::GuardWithIf);
  rows.compute_at(output, x).vectorize(x, lanes, TailStrategy::RoundUp);
  rows.update().vectorize(x, lanes, TailStrategy::RoundUp);
}

HALIDE_REGISTER_GENERATOR(pixbench::Resize, resize)
