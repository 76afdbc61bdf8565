#include "variants/histogram/halide_algorithm.h"

void pixbench::Histogram::schedule() {
  const int lanes = natural_vector_size<std::uint32_t>();
  // Use several tables, because neighbouring pixels are often equal and increments of one counter
  // wait for each other.
  const bool large_tables = input.type() == UInt(16);
  const int tables = large_tables ? 2 : (input.type() == UInt(8) ? 8 : 4);
  // A strip must be large enough to repay clearing and summing its tables.
  const Expr strips = cast<int>(clamp(
      cast<std::int64_t>(input.width()) * input.height() >> (large_tables ? 18 : 14), 1, threads));
  const Halide::RVar column("column"), neighbour("neighbour"), band("band"), row("row");
  const Var table("table"), strip("strip");

  Func partial = tally.update()
                     .split(pixel.x, column, neighbour, tables, TailStrategy::GuardWithIf)
                     .split(pixel.y, band, row, (input.height() + strips - 1) / strips,
                            TailStrategy::GuardWithIf)
                     .rfactor({{neighbour, table}, {band, strip}});
  Func per_strip = tally.update().rfactor(band, strip);
  per_strip.compute_root().vectorize(k, lanes, TailStrategy::GuardWithIf);
  per_strip.update().vectorize(k, lanes, TailStrategy::GuardWithIf).unroll(neighbour);
  Func whole =
      per_strip.in().compute_root().vectorize(k, lanes, TailStrategy::GuardWithIf).parallel(strip);
  per_strip.compute_at(whole, k);
  partial.compute_at(whole, strip).vectorize(k, lanes);
  // Pad the tables to avoid 4K aliasing between them.
  if (input.type() == UInt(8)) partial.align_storage(k, 256 + 16);
  partial.update()
      .reorder(table, column, row)
      .unroll(table)
      .unroll(column, 16 / tables, TailStrategy::GuardWithIf);
  if (input.type().is_float())
    key.compute_at(partial, row).vectorize(x, lanes, TailStrategy::GuardWithIf);
  tally.compute_root().vectorize(k, lanes, TailStrategy::GuardWithIf);
  tally.update().reorder(k, band).vectorize(k, lanes, TailStrategy::GuardWithIf);
}

HALIDE_REGISTER_GENERATOR(pixbench::Histogram, histogram)
