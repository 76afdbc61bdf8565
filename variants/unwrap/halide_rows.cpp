#include "variants/unwrap/halide_algorithm.h"

void pixbench::Unwrap::schedule() {
  const Var strip("strip");
  // With a constant width, the compiler needs no division to find a pixel within its window.
  for (const int width : {8, 3}) {
    output.specialize(transposed == 0 && window_x == width)
        .split(y, strip, y, 1024, TailStrategy::GuardWithIf)
        .vectorize(x, width, TailStrategy::GuardWithIf)
        .parallel(strip);
  }
  output.split(y, strip, y, 8, TailStrategy::GuardWithIf).parallel(strip);
}

HALIDE_REGISTER_GENERATOR(pixbench::Unwrap, unwrap)
