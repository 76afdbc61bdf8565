// Separable resampling as two products with band matrices. Down the columns, a vector holds pixels
// and the weights are broadcast. Along the rows, a vector holds the weights of neighbouring outputs
// and the pixels are broadcast. Neither needs a shuffle or a gather. The pass along the rows costs
// more, so it runs on whichever image has fewer rows.
#if defined(PIXBENCH_HIGHWAY_RESAMPLE) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXBENCH_HIGHWAY_RESAMPLE
#undef PIXBENCH_HIGHWAY_RESAMPLE
#else
#define PIXBENCH_HIGHWAY_RESAMPLE
#endif

#include <bit>
#include <memory>

#include "variants/banded_weights.h"
#include "variants/highway_pixels-inl.h"
#include "variants/highway_support.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE {

/// The two passes, on a few rows at a time.
class BandProducts {
 public:
  static constexpr int column_group = 4;
  static constexpr int row_batch = 8;
  static constexpr int vectors = HWY_TARGET == HWY_AVX3 ? 4 : 2;
  /// The pass down the columns takes this many at once.
  static constexpr std::int64_t step = vectors * float_lanes;

  BandProducts(const AxisMap& along_x, const AxisMap& along_y)
      : across_(along_x, float_lanes),
        down_(along_y, column_group),
        weights_(across_.weights.begin(), across_.weights.end()) {
    across_.weights = {};
  }

  [[nodiscard]] const BandedWeights::Band& band_across(std::int64_t x) const {
    return across_.bands[x / float_lanes];
  }
  [[nodiscard]] const std::vector<BandedWeights::Band>& bands_down() const { return down_.bands; }

  /// Makes `width` pixels of the rows of group `group`. `row(y)` points to the first pixel of input
  /// row `y`.
  template <bool Prefetches, class Row, class Out>
  HWY_INLINE void filter_columns(std::int64_t group, Row row, std::int64_t width,
                                 Out* const (&to)[column_group]) const {
    const auto [first, count, offset] = down_.bands[group];
    const float* const weights = &down_.weights[offset];
    if (width < step) return filter_few_columns(group, row, width, to);
    for (std::int64_t start = 0; start < width; start += step) {
      const std::int64_t x = std::min(start, width - step);
      Floats sums[column_group][vectors];
#pragma GCC unroll 16
      for (int i = 0; i < column_group * vectors; ++i)
        sums[i / vectors][i % vectors] = splat(rounding_offset<Out>);
      for (std::int64_t k = 0; k < count; ++k) {
        const auto* pixels = row(first + k) + x;
        Floats values[vectors];
#pragma GCC unroll 4
        for (int v = 0; v < vectors; ++v) {
          if (Prefetches && v * float_lanes * sizeof *pixels % cache_line_bytes == 0)
            prefetch_far(pixels + v * float_lanes, 8 * cache_line_bytes);
          values[v] = load_pixels(pixels + v * float_lanes);
        }
#pragma GCC unroll 16
        for (int i = 0; i < column_group * vectors; ++i) {
          Floats& sum = sums[i / vectors][i % vectors];
          sum =
              hn::MulAdd(values[i % vectors], splat(weights[k * column_group + i / vectors]), sum);
        }
      }
#pragma GCC unroll 8
      for (int i = 0; i < column_group * vectors; i += 2)
        store_two(sums[i / vectors][i % vectors], sums[i / vectors][i % vectors + 1],
                  to[i / vectors] + x + i % vectors * float_lanes);
    }
  }

  /// Makes outputs `begin` to `end` of each row. Input `x` of row `j` is `from[j * pitch + x]`, and
  /// output `begin` goes to `to[j]`. `begin` must be a multiple of a vector's lanes.
  template <class Out>
  HWY_INLINE void filter_rows(const float* from, std::int64_t pitch, std::int64_t begin,
                              std::int64_t end, Out* const (&to)[row_batch]) const {
    for (std::int64_t x = begin; x < end; x += float_lanes) {
      const auto [first, count, offset] = band_across(x);
      const float* weights = &weights_[offset];
      Floats sums[row_batch];
#pragma GCC unroll 8
      for (Floats& sum : sums) sum = splat(rounding_offset<Out>);
      for (const float* pixel = from + first; pixel != from + first + count;
           ++pixel, weights += float_lanes) {
        const Floats weight = load(weights);
#pragma GCC unroll 8
        for (int j = 0; j < row_batch; ++j)
          sums[j] = hn::MulAdd(splat(pixel[j * pitch]), weight, sums[j]);
      }
#pragma GCC unroll 8
      for (int j = 0; j < row_batch; ++j) store_pixels(sums[j], to[j] + (x - begin), end - x);
    }
  }

 private:
  template <class Row, class Out>
  HWY_NOINLINE void filter_few_columns(std::int64_t group, Row row, std::int64_t width,
                                       Out* const (&to)[column_group]) const {
    const auto [first, count, offset] = down_.bands[group];
    for (int j = 0; j < column_group; ++j) {
      for (std::int64_t x = 0; x < width; ++x) {
        float sum = rounding_offset<Out>;
        for (std::int64_t k = 0; k < count; ++k)
          sum += down_.weights[offset + k * column_group + j] * row(first + k)[x];
        store_pixels(splat(sum), to[j] + x, 1);
      }
    }
  }

  BandedWeights across_, down_;
  /// These are the weights of `across_`, aligned.
  AlignedVector<float> weights_;
};

/// An odd number of cache lines keeps rows from competing for one set of the cache.
inline std::int64_t odd_pitch(std::int64_t floats) { return (ceil_div(floats, 16) | 1) * 16; }

/// Filters down the columns first, which suits an output with fewer rows than the input.
template <class In, class Out>
class Shrinker {
 public:
  Shrinker(const Shape& input, const AxisMap& along_x, const AxisMap& along_y, int threads)
      : products_(along_x, along_y),
        pitch_(odd_pitch(input.width)),
        rows_(threads, AlignedVector<float>(batch * pitch_)) {}

  void operator()(const ConstView& input, const View& output, Context& context) {
    const std::int64_t strips = ceil_div(output.height, batch);
    in_runs(strips * output.planes, 8 * input.shape().pixels(), context,
            [&](std::int64_t begin, std::int64_t end, int thread) {
              for (std::int64_t strip = begin; strip < end; ++strip)
                filter_strip(input, output, strip % strips * batch, strip / strips,
                             rows_[thread].data());
            });
  }

 private:
  static constexpr int batch = BandProducts::row_batch, group = BandProducts::column_group;

  HWY_NOINLINE HWY_FLATTEN void filter_strip(const ConstView& input, const View& output,
                                             std::int64_t top, std::int64_t plane,
                                             float* rows) const {
    const In* const first = input.row<In>(0, plane);
    const auto row = [first, stride = input.row_stride](std::int64_t y) {
      return first + y * stride;
    };
    for (int j = 0; j < batch && top + j < output.height; j += group) {
      float* to[group];
      for (int i = 0; i < group; ++i) to[i] = rows + (j + i) * pitch_;
      products_.filter_columns<true>((top + j) / group, row, input.width, to);
    }
    Out* to[batch];
    for (int j = 0; j < batch; ++j) {
      // Rows past the last are copies of it, and are written to the same place.
      const std::int64_t y = std::min(top + j, output.height - 1);
      if (y < top + j) std::copy_n(rows + (y - top) * pitch_, input.width, rows + j * pitch_);
      to[j] = output.row<Out>(y, plane);
    }
    products_.filter_rows(rows, pitch_, 0, output.width, to);
  }

  BandProducts products_;
  std::int64_t pitch_;
  std::vector<AlignedVector<float>> rows_;
};

/// Filters along the rows first, into a ring of rows. That suits an output with more rows than the
/// input.
template <class In, class Out>
class Enlarger {
 public:
  Enlarger(const Shape& output, const AxisMap& along_x, const AxisMap& along_y, bool streams,
           Context& context)
      : products_(along_x, along_y), streams_(streams) {
    const std::int64_t share =
        ceil_div(output.height, context.threads() == 1 ? 1 : 2 * context.threads());
    blocks_ =
        Blocks::even(output, {context.knob("strip_width", 2048), std::max<std::int64_t>(share, 64)},
                     {cache_line_bytes, group});
    int tallest = 0;
    for (const auto& band : products_.bands_down()) tallest = std::max(tallest, band.count);
    ring_rows_ = static_cast<int>(std::bit_ceil(static_cast<unsigned>(tallest + batch - 1)));
    pitch_ = odd_pitch(blocks_.width);
    for (std::int64_t index = 0; index < blocks_.across(); ++index) {
      const auto [left, right] = inputs_of(blocks_[index]);
      input_pitch_ = std::max(input_pitch_, odd_pitch(right - left));
    }
    scratches_.assign(context.threads(),
                      AlignedVector<float>(ring_rows_ * pitch_ + batch * input_pitch_));
  }

  void operator()(const ConstView& input, const View& output, Context& context) {
    each_block(blocks_, scratches_, context,
               [&](AlignedVector<float>& scratch, const Block& block) {
                 filter_block(input, output, block, scratch.data());
               });
  }

 private:
  static constexpr int batch = BandProducts::row_batch, group = BandProducts::column_group;

  [[nodiscard]] std::pair<std::int64_t, std::int64_t> inputs_of(const Block& block) const {
    const auto& last = products_.band_across(block.x + block.width - 1);
    return {products_.band_across(block.x).first, last.first + last.count};
  }

  HWY_NOINLINE HWY_FLATTEN void add_batch(const ConstView& input, const Block& block,
                                          std::int64_t top, float* ring) const {
    const auto [left, right] = inputs_of(block);
    float* const converted = ring + ring_rows_ * pitch_;
    float* to[batch];
    for (int j = 0; j < batch; ++j) {
      const In* row = input.row<In>(std::min(top + j, input.height - 1), block.plane) + left;
      float* floats = converted + j * input_pitch_;
      std::int64_t x = 0;
      for (; x + float_lanes <= right - left; x += float_lanes) {
        store(load_pixels(row + x), floats + x);
      }
      std::copy(row + x, row + (right - left), floats + x);
      to[j] = ring + ((top + j) & (ring_rows_ - 1)) * pitch_;
    }
    products_.filter_rows(converted - left, input_pitch_, block.x, block.x + block.width, to);
  }

  HWY_NOINLINE HWY_FLATTEN void filter_block(const ConstView& input, const View& output,
                                             const Block& block, float* ring) const {
    constexpr std::int64_t burst = streamed_burst_lines * cache_line_bytes / sizeof(Out);
    alignas(cache_line_bytes) Out staged[group][burst];
    const auto [left, right] = inputs_of(block);
    Prefetcher next_batch;
    std::int64_t next = products_.bands_down()[block.y / group].first;
    for (std::int64_t y = block.y; y < block.y + block.height; y += group) {
      const auto& band = products_.bands_down()[y / group];
      for (; next < band.first + band.count; next += batch) {
        add_batch(input, block, next, ring);
        next_batch = {input,
                      {left, next + batch, block.plane, static_cast<int>(right - left), batch}};
      }
      const int rows = static_cast<int>(std::min<std::int64_t>(group, output.height - y));
      for (std::int64_t x = 0; x < block.width; x += burst) {
        const std::int64_t width = std::min(burst, block.width - x);
        const auto place = [&](int j) { return output.row<Out>(y + j, block.plane) + block.x + x; };
        for (int turn = 0; turn < 3; ++turn) next_batch.advance(8);
        Out* to[group];
        for (int j = 0; j < group; ++j) to[j] = streams_ || j >= rows ? staged[j] : place(j);
        const auto row = [first = ring + x, mask = ring_rows_ - 1, pitch = pitch_](
                             std::int64_t index) { return first + (index & mask) * pitch; };
        products_.filter_columns<false>(y / group, row, width, to);
        for (int j = 0; streams_ && j < rows; ++j)
          stream_bytes(staged[j], place(j), width * sizeof(Out));
      }
    }
    if (streams_) hwy::FlushStream();
  }

  BandProducts products_;
  bool streams_;
  Blocks blocks_{};
  int ring_rows_ = 0;
  std::int64_t pitch_ = 0, input_pitch_ = 0;
  std::vector<AlignedVector<float>> scratches_;
};

}  // namespace pixbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
