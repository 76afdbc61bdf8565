#include "variants/sobel/halide_algorithm.h"

void pixbench::Sobel::schedule() {
  const int lanes = natural_vector_size(dx.type());
  const Var strip("strip");
  for (Func gradient : {Func(dx), Func(dy)}) {
    gradient.split(y, strip, y, 64, TailStrategy::GuardWithIf)
        .vectorize(x, 2 * lanes, TailStrategy::GuardWithIf)
        .parallel(strip);
  }
  dy.compute_with(dx, x);
  // The ring buffer of rows includes the border, so the arithmetic needs no edge cases.
  wide.store_at(dx, strip).compute_at(dx, y).fold_storage(y, 4).vectorize(x, lanes);
}

HALIDE_REGISTER_GENERATOR(pixbench::Sobel, sobel)
