#include "variants/local_laplacian/halide_algorithm.h"

namespace pixbench {

LocalLaplacian::Form LocalLaplacian::form() { return Form::frugal; }

void LocalLaplacian::schedule() {
  const int lanes = natural_vector_size<float>();
  const Var strip("strip"), chunk("chunk"), lane("lane"), group("group");
  // Eight intensity levels of a pixel are adjacent and form one vector, so no gathers are needed.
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

  // Downsample in tiles whose rows stay in the L1 cache.
  for (int j = 1; j < pyramid; ++j) {
    levels_in_lanes(stack[j]).compute_root();
    intensity[j].compute_root();
    for (Func level : {stack[j], intensity[j]}) {
      level.tile(x, y, chunk, strip, x, y, 256, 16, TailStrategy::GuardWithIf)
          .never_partition(y, chunk, strip);
      if (j < 5) level.parallel(strip);
    }
    stack[j].reorder(x, group, y, chunk, strip);
    intensity[j].vectorize(x, lanes, TailStrategy::GuardWithIf);
    levels_in_lanes(stack_rows[j]).compute_at(stack[j], y).hoist_storage(stack[j], chunk);
    intensity_rows[j]
        .compute_at(intensity[j], y)
        .hoist_storage(intensity[j], chunk)
        .vectorize(x, lanes);
  }
  intensity[1].compute_with(stack[1], chunk);
  for (Func stage : {early.gray, early.index})
    stage.compute_at(stack[1], chunk).vectorize(x, lanes).never_partition(y);
  early.index.compute_with(early.gray, x);

  // When collapsing, compute each row of a Laplacian level just before it is blended, and do not
  // keep it.
  for (int j = 0; j < pyramid; ++j) {
    Func consumer = j == 0 ? Func(output) : collapsed[j].compute_root();
    consumer.tile(x, y, chunk, strip, x, y, 512, 16, TailStrategy::GuardWithIf)
        .vectorize(x, 2 * lanes, TailStrategy::GuardWithIf)
        .never_partition(y, chunk, strip);
    if (j < 5) consumer.parallel(strip);
    if (j == pyramid - 1) continue;
    for (Func row : {laplacian[j], stack_up_rows[j], collapsed_up_rows[j]})
      row.compute_at(consumer, y).hoist_storage(consumer, strip);
    levels_in_lanes(laplacian[j]).unroll(x, 4, TailStrategy::GuardWithIf);
    levels_in_lanes(stack_up_rows[j]).unroll(x, 2, TailStrategy::GuardWithIf);
    collapsed_up_rows[j].vectorize(x, lanes);
  }
  output.reorder(x, c, y, chunk, strip);
  for (Func row : {late.gray, late.index, gain}) {
    row.compute_at(output, y)
        .hoist_storage(output, strip)
        .vectorize(x, 2 * lanes, TailStrategy::GuardWithIf);
  }
  late.index.compute_with(late.gray, x);
}

}  // namespace pixbench

HALIDE_REGISTER_GENERATOR(pixbench::LocalLaplacian, local_laplacian)
