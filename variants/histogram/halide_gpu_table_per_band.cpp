#include "variants/histogram/halide_algorithm.h"

void pixbench::Histogram::schedule() {
  const Halide::RVar column("column"), thread("thread"), band("band"), row("row"),
      value_block("value_block");
  const Var table("table"), block("block");
  // A band must be tall enough to repay clearing and summing its table. Its height must be a
  // constant, or Halide turns the atomic add into a compare-and-swap loop.
  const int band_rows = input.type() == UInt(16) ? 256 : 32;

  Func partial = tally.update()
                     .split(pixel.y, band, row, band_rows, TailStrategy::GuardWithIf)
                     .rfactor(band, table);
  partial.compute_root().gpu_tile(k, block, k, 256, TailStrategy::GuardWithIf).gpu_blocks(table);
  partial.update()
      .atomic()
      .split(pixel.x, column, thread, 256, TailStrategy::GuardWithIf)
      .reorder(column, thread, row, table)
      .gpu_blocks(row, table)
      .gpu_threads(thread);
  // Halide also emits a compare-and-swap loop for floats, unless the bin is computed first.
  if (input.type().is_float()) key.compute_at(partial, column);
  tally.compute_root().gpu_tile(k, block, k, 64, TailStrategy::GuardWithIf);
  tally.update().reorder(band, k).gpu_tile(k, block, k, 64, TailStrategy::GuardWithIf);
  counts.gpu_tile(k, block, k, 256, TailStrategy::GuardWithIf);
  if (!input.type().is_float())
    counts.update()
        .atomic()
        .split(value, value_block, thread, 256)
        .gpu_blocks(value_block)
        .gpu_threads(thread);
}

HALIDE_REGISTER_GENERATOR(pixbench::Histogram, histogram)
