#include "variants/histogram/halide_algorithm.h"

void pixbench::Histogram::schedule() {
  const Halide::RVar column("column"), thread("thread"), band("band"), row("row"),
      value_block("value_block");
  const Var table("table"), block("block");
  // A band must be worth clearing and summing its table.
  const Expr pixels = cast<std::int64_t>(input.width()) * input.height();
  const Expr bands = cast<int>(clamp(pixels >> (input.type() == UInt(16) ? 18 : 15), 1, 1024));

  Func partial = tally.update()
                     .split(pixel.y, band, row, (input.height() + bands - 1) / bands,
                            TailStrategy::GuardWithIf)
                     .rfactor(band, table);
  partial.compute_root().gpu_tile(k, block, k, 256, TailStrategy::GuardWithIf).gpu_blocks(table);
  partial.update()
      .atomic()
      .split(pixel.x, column, thread, 256, TailStrategy::GuardWithIf)
      .reorder(column, row, thread, table)
      .gpu_blocks(table)
      .gpu_threads(thread);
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
