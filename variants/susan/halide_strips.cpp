#include "variants/susan/halide_algorithm.h"

void pixbench::Susan::schedule() {
  const int lanes = natural_vector_size<std::uint16_t>();
  const Var strip("strip");
  weight.compute_root();
  for (Func result : {Func(response), Func(corners)}) {
    result.compute_root()
        .split(y, strip, y, 32, TailStrategy::GuardWithIf)
        .vectorize(x, lanes, TailStrategy::GuardWithIf)
        .parallel(strip);
  }
  padded.compute_at(response, strip).vectorize(x, 2 * lanes, TailStrategy::RoundUp);
  alike.compute_at(response, y).vectorize(x, lanes, TailStrategy::RoundUp);
  alike.update().reorder(x, disc.x, disc.y).vectorize(x, lanes, TailStrategy::RoundUp);
}

HALIDE_REGISTER_GENERATOR(pixbench::Susan, susan)
