#include "variants/local_laplacian/halide_algorithm.h"

namespace pixbench {

LocalLaplacian::Form LocalLaplacian::form() { return Form::plain; }

void LocalLaplacian::schedule() {
  constexpr int lanes = 4;
  const auto store_whole = [&](Func stage) {
    stage.compute_root().vectorize(x, lanes).parallel(y, 4);
  };
  remap.compute_root();
  store_whole(early.gray);
  store_whole(early.index);
  for (int j = 0; j < pyramid; ++j) {
    if (j > 0) {
      store_whole(intensity[j]);
      stack[j].compute_root().vectorize(x, lanes).parallel(Halide::_0);
    }
    collapsed[j].compute_root().vectorize(x, lanes).parallel(y, 4);
  }
  output.reorder(x, c, y)
      .unroll(c)
      .vectorize(x, lanes, TailStrategy::GuardWithIf)
      .parallel(y, 32, TailStrategy::GuardWithIf);
}

}  // namespace pixbench

HALIDE_REGISTER_GENERATOR(pixbench::LocalLaplacian, local_laplacian)
