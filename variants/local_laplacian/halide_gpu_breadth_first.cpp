#include "variants/local_laplacian/halide_algorithm.h"

namespace pixbench {

LocalLaplacian::Form LocalLaplacian::form() { return Form::plain; }

void LocalLaplacian::schedule() {
  const Var block_x("block_x"), block_y("block_y");
  const auto store_whole = [&](Func stage) {
    stage.compute_root()
        .gpu_tile(x, y, block_x, block_y, x, y, 16, 8, TailStrategy::GuardWithIf)
        .never_partition_all();
  };
  remap.compute_root().gpu_tile(x, block_x, x, 64);
  store_whole(early.luma);
  for (int j = 0; j < pyramid; ++j) {
    if (j > 0) {
      store_whole(intensity[j]);
      store_whole(stack[j].reorder(Halide::_0, x, y));
    }
    store_whole(collapsed[j]);
  }
  store_whole(Func(output).reorder(c, x, y).unroll(c));
}

}  // namespace pixbench

HALIDE_REGISTER_GENERATOR(pixbench::LocalLaplacian, local_laplacian)
