#include "variants/local_laplacian/halide_algorithm.h"

namespace pixbench {

LocalLaplacian::Form LocalLaplacian::form() { return Form::frugal; }

void LocalLaplacian::schedule() {
  const Var block_x("block_x"), block_y("block_y"), pass_x("pass_x"), pass_y("pass_y");
  const auto in_tiles = [&](Func stage) {
    stage.compute_root()
        .gpu_tile(x, y, block_x, block_y, x, y, 16, 8, TailStrategy::GuardWithIf)
        .never_partition_all();
  };
  table.compute_root()
      .reorder_storage(k, x)
      .align_storage(k, 4)
      .reorder(k, x)
      .vectorize(k, 4, TailStrategy::RoundUp)
      .gpu_tile(x, block_x, x, 64, TailStrategy::GuardWithIf);

  for (int j = 1; j < pyramid; ++j) {
    const Var level = stack[j].args().back();
    // One 16-byte load fetches four intensity levels.
    in_tiles(stack[j]
                 .reorder_storage(level, x, y)
                 .align_storage(level, 4)
                 .reorder(level, x, y)
                 .vectorize(level, 4, TailStrategy::RoundUp));
    in_tiles(intensity[j]);
    in_tiles(collapsed[j]);
  }
  // Each block computes its tile of level 0 in shared memory.
  for (auto [producer, consumer] : {std::pair{early.index, stack[1]}, {early.gray, intensity[1]}}) {
    producer.compute_at(consumer, block_x)
        .tile(x, y, pass_x, pass_y, x, y, 16, 8, TailStrategy::GuardWithIf)
        .reorder(pass_x, pass_y, x, y)
        .gpu_threads(x, y)
        .never_partition_all();
  }
  in_tiles(Func(output).reorder(c, x, y).unroll(c));
  gain.compute_at(output, x);
}

}  // namespace pixbench

HALIDE_REGISTER_GENERATOR(pixbench::LocalLaplacian, local_laplacian)
