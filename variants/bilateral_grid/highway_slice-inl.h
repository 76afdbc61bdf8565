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
  /// The offset from the top of the cells.
  int y = 0;
};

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

/// Slices a strip of any grid in chunks, with one pass for each step. A single loop would be one
/// long chain of dependent instructions, of which a core overlaps too few.
class Slicer {
 public:
  explicit Slicer(const GridLayout& layout)
      : mixed_(layout.row_floats()),
        places_(rows * pitch),
        values_(places_.size()),
        weights_(places_.size()) {}

  [[nodiscard]] std::int64_t scratch_bytes() const {
    return bytes_of(mixed_, places_, values_, weights_);
  }

  template <bool Streams>
  void slice(const GridLayout& layout, const Strip& strip) {
#if HWY_TARGET == HWY_AVX3
    if (layout.suits_registers()) return slice_with_permutes<Streams>(layout, strip);
#endif
    Strip chunk = strip;
    for (chunk.y = 0; chunk.y < strip.height; chunk.y += rows) {
      chunk.height = std::min(rows, strip.height - chunk.y);
      for (std::int64_t left = 0; left < strip.width; left += pitch) {
        chunk.input = strip.input + chunk.y * strip.input_stride + left;
        chunk.output = strip.output + chunk.y * strip.output_stride + left;
        chunk.x = strip.x + left;
        chunk.width = std::min(pitch, strip.width - left);
        find_places(layout, chunk);
        interpolate(layout, chunk);
        divide<Streams>(chunk);
      }
    }
  }

 private:
  /// A chunk's row is eight cache lines, the least that streams at full speed on an AMD Zen 3.
  static constexpr std::int64_t pitch = 128;
  /// With this many rows, a chunk stays in the L1 cache.
  static constexpr int rows = 8;

  /// Stores the index of the bin below each pixel, and the pixel's distance from that bin.
  HWY_NOINLINE void find_places(const GridLayout& layout, const Strip chunk) {
    const Floats scale = splat(layout.bins_per_unit);
    const std::int32_t* starts = layout.cell_starts.data() + chunk.x;
    for (int j = 0; j < chunk.height; ++j) {
      const float* pixels = chunk.input + j * chunk.input_stride;
      std::int32_t* places = &places_[j * pitch];
      float* deeper = &values_[j * pitch];
      for (std::int64_t x = 0; x < chunk.width; x += float_lanes) {
        const Floats depth = load_clamped(pixels + x) * scale;
        hn::Store(truncate(depth) + hn::Load(int_tag, starts + x), int_tag, places + x);
        store(depth - hn::Floor(depth), deeper + x);
      }
    }
  }

  HWY_NOINLINE void interpolate(const GridLayout& layout, const Strip chunk) {
#if HWY_TARGET == HWY_AVX2
    if (layout.suits_registers()) return interpolate_by_columns(layout, chunk);
#endif
    interpolate_with_loads(layout, chunk, 0, chunk.width);
  }

  /// The grid is interpolated in y once per row. A pixel then needs two 16-byte loads, each with
  /// the value and the weight of two bins.
  HWY_INLINE void interpolate_with_loads(const GridLayout& layout, const Strip& chunk,
                                         std::int64_t left, std::int64_t right) {
    const std::int64_t cell = layout.cell_floats;
    const float* fractions = layout.fractions.data();
    const std::int64_t begin = std::int64_t{2} * layout.cell_starts[chunk.x + left];
    const std::int64_t end = std::int64_t{2} * layout.cell_starts[chunk.x + right - 1] + 2 * cell;
    float* mixed = mixed_.data();
    for (int j = 0; j < chunk.height; ++j) {
      const Floats down = splat(fractions[chunk.y + j]);
      for (std::int64_t i = begin; i < end; i += float_lanes)
        store(lerp(load(chunk.upper + i), load(chunk.lower + i), down), mixed + i);
      const std::int32_t* places = &places_[j * pitch];
      float* values = &values_[j * pitch];
      float* weights = &weights_[j * pitch];
      for (std::int64_t x = left; x < right; x += float_lanes) {
        const Floats across = load(fractions + chunk.x + x);
        const auto along_x = [&](int lane, Floats share) {
          const auto from = [&](const float* cells) {
            return load_blocks(float_tag, [&](std::int64_t block) {
              return cells + std::int64_t{2} * places[x + 4 * block + lane];
            });
          };
          return lerp(from(mixed), from(mixed + cell), share);
        };
        Floats sums[4] = {
            along_x(0, hn::Broadcast<0>(across)), along_x(1, hn::Broadcast<1>(across)),
            along_x(2, hn::Broadcast<2>(across)), along_x(3, hn::Broadcast<3>(across))};
        transpose_blocks(sums);
        const Floats deeper = load(values + x);
        store(lerp(sums[0], sums[2], deeper), values + x);
        store(lerp(sums[1], sums[3], deeper), weights + x);
      }
    }
  }

#if HWY_TARGET == HWY_AVX2
  /// A vector-wide column lies in one cell, and in a photograph most columns read only four bins.
  /// Each run of other columns is interpolated with loads.
  HWY_INLINE void interpolate_by_columns(const GridLayout& layout, const Strip& chunk) {
    std::array<std::int32_t, pitch / float_lanes> firsts{};
    for (std::int64_t x = 0; x < chunk.width; x += float_lanes)
      firsts[x / float_lanes] = first_of_four_bins(x, chunk.height);
    for (std::int64_t x = 0, end = 0; x < chunk.width; x = end) {
      end = x + float_lanes;
      if (const std::int32_t first = firsts[x / float_lanes]; first >= 0) {
        interpolate_four_bins(layout, chunk, x, first);
        continue;
      }
      while (end < chunk.width && firsts[end / float_lanes] < 0) end += float_lanes;
      interpolate_with_loads(layout, chunk, x, end);
    }
  }

  /// Returns the least place in the column at `x`, or -1 if the column reads more than four bins.
  [[nodiscard]] HWY_INLINE std::int32_t first_of_four_bins(std::int64_t x, int height) const {
    Ints least = hn::Load(int_tag, &places_[x]), most = least;
    for (int j = 1; j < height; ++j) {
      const Ints places = hn::Load(int_tag, &places_[j * pitch + x]);
      least = hn::Min(least, places), most = hn::Max(most, places);
    }
    least = hn::MinOfLanes(int_tag, least);
    return hn::AllTrue(int_tag, most - least < hn::Set(int_tag, 3)) ? hn::GetLane(least) : -1;
  }

  /// Four bins fill a 16-byte block, so permutes within blocks replace the loads.
  HWY_INLINE void interpolate_four_bins(const GridLayout& layout, const Strip& chunk,
                                        std::int64_t x, std::int32_t first) {
    // The first index selects value or weight. The second selects the left cell, or the step to
    // the right one.
    Floats tables[2][2];
    Floats slopes[2][2];
    const auto read = [&](const float* row, Floats(&parts)[2][2]) {
      for (int cell = 0; cell < 2; ++cell) {
        const float* bins = row + std::int64_t{2} * first + cell * layout.cell_floats;
        const __m256 low = hn::LoadDup128(float_tag, bins).raw;
        const __m256 high = hn::LoadDup128(float_tag, bins + 4).raw;
        parts[0][cell] = {_mm256_shuffle_ps(low, high, _MM_SHUFFLE(2, 0, 2, 0))};
        parts[1][cell] = {_mm256_shuffle_ps(low, high, _MM_SHUFFLE(3, 1, 3, 1))};
      }
      for (auto& part : parts) part[1] -= part[0];
    };
    read(chunk.upper, tables);
    read(chunk.lower, slopes);
    for (int i = 0; i < 4; ++i) slopes[i / 2][i % 2] -= tables[i / 2][i % 2];

    const float* fractions = layout.fractions.data();
    const Floats across = load(fractions + chunk.x + x);
    const std::int32_t* places = &places_[x];
    float* const results[2] = {&values_[x], &weights_[x]};
    for (int j = 0; j < chunk.height; ++j) {
      const Ints below = hn::Load(int_tag, places + j * pitch) - hn::Set(int_tag, first);
      const Ints above = below + hn::Set(int_tag, 1);
      const Floats deeper = load(results[0] + j * pitch);
      const Floats down = splat(fractions[chunk.y + j]);
      for (int part = 0; part < 2; ++part) {
        const Floats left = hn::MulAdd(slopes[part][0], down, tables[part][0]);
        const Floats step = hn::MulAdd(slopes[part][1], down, tables[part][1]);
        const auto along_x = [&](Ints bin) {
          return hn::MulAdd(Floats{_mm256_permutevar_ps(step.raw, bin.raw)}, across,
                            Floats{_mm256_permutevar_ps(left.raw, bin.raw)});
        };
        store(lerp(along_x(below), along_x(above), deeper), results[part] + j * pitch);
      }
    }
  }
#endif

  template <bool Streams>
  HWY_NOINLINE void divide(const Strip chunk) const {
    for (int j = 0; j < chunk.height; ++j) {
      const float* values = &values_[j * pitch];
      const float* weights = &weights_[j * pitch];
      float* row = chunk.output + j * chunk.output_stride;
      for (std::int64_t x = 0; x < chunk.width; x += float_lanes)
        put<Streams>(load(values + x) / load(weights + x), row + x);
    }
  }

  AlignedVector<float> mixed_;
  AlignedVector<std::int32_t> places_;
  /// Until a pixel is interpolated, this holds its distance from the bin below it.
  AlignedVector<float> values_;
  AlignedVector<float> weights_;
};

}  // namespace pixbench::HWY_NAMESPACE::grid
HWY_AFTER_NAMESPACE();

#endif
