#include "variants/gradient/halide_algorithm.h"

void pixbench::Gradient::schedule() {
  const Var strip("strip");
  for (Func gradient : {Func(dx), Func(dy)}) {
    gradient.split(y, strip, y, 64, TailStrategy::GuardWithIf)
        .vectorize(x, natural_vector_size<float>(), TailStrategy::GuardWithIf)
        .parallel(strip)
        .never_partition(strip, y);
  }
  dy.compute_with(dx, y);
}

HALIDE_REGISTER_GENERATOR(pixbench::Gradient, gradient)
