#include "variants/local_laplacian/halide_algorithm.h"

namespace pixbench {

LocalLaplacian::Form LocalLaplacian::form() { return Form::frugal; }

void LocalLaplacian::schedule() {
  const int lanes = natural_vector_size<float>();
  const Var strip("strip"), chunk("chunk"), lane("lane"), group("group");
  // Eight intensity levels of a pixel lie side by side, and are one vector: no gathers.
  const auto levels_in_lanes = [&](Func stage) {
    const Var level = stage.args().back();
    return stage.reorder_storage(level, x, y)
        .align_storage(level, 8)
        .split(level, group, lane, 8, TailStrategy::RoundUp)
        .reorder(lane, x, group, y)
        .vectorize(lane);
  };

  remap.compute_root().vectorize(x, lanes);
  table.compute_root().reorder_storage(k, x).align_storage(k, 8).reorder(k, x).vectorize(
      k, 8, TailStrategy::RoundUp);

  // On the way down, in tiles whose rows stay in the first-level cache.
  for (int j = 1; j < pyramid; ++j) {
    levels_in_lanes(stack[j])
        .compute_root()
        .tile(x, y, chunk, strip, x, y, 128, 16, TailStrategy::GuardWithIf)
        .reorder(x, group, y, chunk, strip);
    levels_in_lanes(stack_rows[j]).compute_at(stack[j], y);
    intensity[j]
        .compute_root()
        .tile(x, y, chunk, strip, x, y, 128, 16, TailStrategy::GuardWithIf)
        .vectorize(x, lanes, TailStrategy::GuardWithIf);
    intensity_rows[j].compute_at(intensity[j], y).vectorize(x, lanes);
    if (j < 4) {
      stack[j].parallel(strip);
      intensity[j].parallel(strip);
    }
  }
  intensity[1].compute_with(stack[1], chunk);
  for (Func stage : {early.luma, early.gray, early.index})
    stage.compute_at(stack[1], chunk).vectorize(x, lanes);

  // On the way up, a row of each Laplacian level exists only while its pixels pick from it.
  for (int j = 0; j < pyramid; ++j) {
    Func consumer = j == 0 ? Func(output) : collapsed[j];
    consumer.tile(x, y, chunk, strip, x, y, 256, 16, TailStrategy::GuardWithIf);
    if (j == 0)
      consumer.reorder(x, c, y, chunk, strip)
          .vectorize(x, lanes, TailStrategy::GuardWithIf)
          .unroll(c);
    if (j > 0) consumer.compute_root().vectorize(x, lanes, TailStrategy::GuardWithIf);
    if (j < 4) consumer.parallel(strip);
    if (j == pyramid - 1) continue;
    levels_in_lanes(laplacian[j]).compute_at(consumer, y).unroll(x, 2, TailStrategy::GuardWithIf);
    levels_in_lanes(stack_up_rows[j]).compute_at(consumer, y);
    collapsed_up_rows[j].compute_at(consumer, y).vectorize(x, lanes);
  }
  for (Func stage : {late.luma, late.gray, late.index, gain})
    stage.compute_at(output, y).vectorize(x, lanes, TailStrategy::GuardWithIf);
}

}  // namespace pixbench

HALIDE_REGISTER_GENERATOR(pixbench::LocalLaplacian, local_laplacian)
