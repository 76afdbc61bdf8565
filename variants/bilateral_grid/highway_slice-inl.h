// The last stage slices the grid: it interpolates the output pixels that lie between two blurred
// grid rows.
#if defined(PIXBENCH_GRID_SLICE) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXBENCH_GRID_SLICE
#undef PIXBENCH_GRID_SLICE
#else
#define PIXBENCH_GRID_SLICE
#endif

#include "variants/bilateral_grid/highway_splat-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE::grid {

/// An area of pixels that is at most one cell high and a whole number of vectors wide.
struct Strip {
  const float* upper;
  const float* lower;
  const float* input;
  float* output;
  std::int64_t input_stride, output_stride;
  /// The offset from the block's left edge.
  std::int64_t x;
  std::int64_t width;
  int height;
};

/// Works for any grid. The grid is interpolated in y once per row. A pixel then needs two 16-byte
/// loads, each with the value and the weight of two bins.
template <bool Streams>
void slice_with_loads(const GridLayout& layout, const Strip strip, float* mixed,
                      std::int32_t* places) {
  const std::int64_t cell = layout.cell_floats;
  const std::int32_t* starts = layout.cell_starts.data() + strip.x;
  const float* fractions = layout.fractions.data() + strip.x;
  const Floats scale = splat(layout.bins_per_unit);
  const std::int64_t end = std::int64_t{2} * starts[strip.width - 1] + 2 * cell;
  for (int j = 0; j < strip.height; ++j) {
    const float* pixels = strip.input + j * strip.input_stride;
    const Floats down = splat(layout.fractions[j]);
    for (std::int64_t i = std::int64_t{2} * starts[0]; i < end; i += float_lanes)
      store(lerp(load(strip.upper + i), load(strip.lower + i), down), mixed + i);
    for (std::int64_t x = 0; x < strip.width; x += float_lanes) {
      const Ints bin = truncate(load_clamped(pixels + x) * scale);
      hn::Store(bin + hn::Load(int_tag, starts + x), int_tag, places + x);
    }
    for (std::int64_t x = 0; x < strip.width; x += float_lanes) {
      const Floats across = load(fractions + x);
      const auto along_x = [&](int lane, Floats share) {
        const auto from = [&](const float* cells) {
          return load_blocks(float_tag, [&](std::int64_t block) {
            return cells + std::int64_t{2} * places[x + 4 * block + lane];
          });
        };
        return lerp(from(mixed), from(mixed + cell), share);
      };
      Floats sums[4] = {along_x(0, hn::Broadcast<0>(across)), along_x(1, hn::Broadcast<1>(across)),
                        along_x(2, hn::Broadcast<2>(across)), along_x(3, hn::Broadcast<3>(across))};
      transpose_blocks(sums);
      const Floats depth = load_clamped(pixels + x) * scale;
      const Floats deeper = depth - hn::Floor(depth);
      put<Streams>(lerp(sums[0], sums[2], deeper) / lerp(sums[1], sums[3], deeper),
                   strip.output + j * strip.output_stride + x);
    }
  }
}

#if HWY_TARGET == HWY_AVX3
/// Processes the strip one vector-wide column at a time. The column's cells stay in registers, so
/// permutes replace the loads.
template <bool Streams>
void slice_with_permutes(const GridLayout& layout, const Strip strip) {
  const Floats scale = splat(layout.bins_per_unit);
  const Floats step = splat(1.0F / static_cast<float>(layout.side));
  const std::int64_t cell_floats = layout.cell_floats;
  const std::int32_t* starts = layout.cell_starts.data() + strip.x;
  const float* fractions = layout.fractions.data() + strip.x;
  for (std::int64_t x = 0; x < strip.width; x += float_lanes) {
    // The first index selects value or weight, and the second selects the cell.
    Floats tables[2][3];
    Floats slopes[2][3];
    for (int cell = 0; cell < 3; ++cell) {
      const std::int64_t at = std::int64_t{2} * starts[x] + cell * cell_floats;
      const Floats first = load(strip.upper + at);
      const Floats second = load(strip.upper + at + float_lanes);
      const Floats first_slope = (load(strip.lower + at) - first) * step;
      const Floats second_slope = (load(strip.lower + at + float_lanes) - second) * step;
      tables[0][cell] = hn::ConcatEven(float_tag, second, first);
      tables[1][cell] = hn::ConcatOdd(float_tag, second, first);
      slopes[0][cell] = hn::ConcatEven(float_tag, second_slope, first_slope);
      slopes[1][cell] = hn::ConcatOdd(float_tag, second_slope, first_slope);
    }
    const Ints table_start = hn::IfThenElseZero(
        hn::Load(int_tag, starts + x) != hn::Set(int_tag, starts[x]), hn::Set(int_tag, 16));
    const Floats across = load(fractions + x);
    Floats down = splat(0);
    for (int j = 0; j < strip.height; ++j, down += splat(1)) {
      const Floats depth = load_clamped(strip.input + j * strip.input_stride + x) * scale;
      const Ints bin = truncate(depth);
      const Floats deeper = depth - hn::ConvertTo(float_tag, bin);
      const auto sample = [&](int part) {
        Floats cells[3];
        for (int cell = 0; cell < 3; ++cell)
          cells[cell] = hn::MulAdd(slopes[part][cell], down, tables[part][cell]);
        const auto along_x = [&](Ints index) {
          return lerp({_mm512_permutex2var_ps(cells[0].raw, index.raw, cells[1].raw)},
                      {_mm512_permutex2var_ps(cells[1].raw, index.raw, cells[2].raw)}, across);
        };
        const Ints index = bin + table_start;
        return lerp(along_x(index), along_x(index + hn::Set(int_tag, 1)), deeper);
      };
      put<Streams>(sample(0) / sample(1), strip.output + j * strip.output_stride + x);
    }
  }
}
#endif

template <bool Streams>
void slice(const GridLayout& layout, const Strip& strip, float* mixed, std::int32_t* places) {
#if HWY_TARGET == HWY_AVX3
  if (layout.suits_registers()) return slice_with_permutes<Streams>(layout, strip);
#endif
  slice_with_loads<Streams>(layout, strip, mixed, places);
}

}  // namespace pixbench::HWY_NAMESPACE::grid
HWY_AFTER_NAMESPACE();

#endif
