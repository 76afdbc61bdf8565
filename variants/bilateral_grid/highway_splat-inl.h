// The first stage splats pixels into one row of grid cells.
#if defined(PIXBENCH_GRID_SPLAT) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXBENCH_GRID_SPLAT
#undef PIXBENCH_GRID_SPLAT
#else
#define PIXBENCH_GRID_SPLAT
#endif

#include <array>

#include "variants/bilateral_grid/highway_layout.h"
#include "variants/highway_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE::grid {

HWY_INLINE Floats clamped(Floats pixels) { return hn::Min(hn::Max(pixels, splat(0)), splat(1)); }
HWY_INLINE Floats load_clamped(const float* pixels) { return clamped(load(pixels)); }

/// A bin holds two 32-bit fixed-point sums, of values and of weights. Adding a pixel is then one
/// 64-bit addition, and even the largest cell has no rounding error in its sums.
class Splatter {
 public:
  explicit Splatter(const GridLayout& layout)
      : layout_(layout),
        sums_(layout.row_floats() / 2),
        spare_(tile * layout.cell_starts.size()),
        places_(layout.cell_starts),
        values_(places_.size()) {}

  [[nodiscard]] std::int64_t scratch_bytes() const {
    return bytes_of(sums_, spare_, places_, values_);
  }

  /// Returns the sums of a row of `cells` cells. The first cell's top-left pixel is (x, y).
  const std::int32_t* operator()(const ConstView& input, std::int64_t x, std::int64_t y,
                                 std::int64_t plane, std::int64_t cells) {
    std::fill(sums_.begin(), sums_.end(), 0);
    const std::int64_t count = round_up(cells * layout_.side, float_lanes);
    const int rows = layout_.suits_registers() && float_lanes >= tile ? tile : 1;
    for (int top = 0; top < layout_.side; top += rows) {
      std::array<const float*, tile> pixels{};
      for (int j = 0; j < rows; ++j)
        pixels[j] = extended_row(input, x, y + top + j, plane, count, &spare_[j * places_.size()]);
      const std::int64_t next = std::clamp<std::int64_t>(y + top + rows, 0, input.height - 1);
      const Prefetcher ahead(
          input, {std::max<std::int64_t>(x, 0), next, plane, static_cast<int>(count), rows});
      if (rows == tile) {
        add_tiles(pixels, cells, ahead);
      } else {
        find_bins(pixels[0], count);
        add_to_bins(cells, ahead);
      }
    }
    return reinterpret_cast<const std::int32_t*>(sums_.data());
  }

 private:
  static constexpr int tile = 8;
  static constexpr std::uint64_t one = 1 << 20;
  /// The blur reads each bin as two 32-bit integers, so this type must be allowed to alias.
  using Bin = std::uint64_t __attribute__((may_alias));

  /// Splats squares of 8x8 pixels. A square of a photograph touches only two or three bins, so each
  /// of those bins gets one masked vector sum. A lane holds both sums, with the weight in its top
  /// seven bits.
  HWY_NOINLINE void add_tiles(const std::array<const float*, tile> rows, std::int64_t cells,
                              Prefetcher ahead) {
    constexpr int vectors = tile * tile / int{float_lanes};
    constexpr int weight_shift = 25;
    constexpr std::int32_t tile_one = one / 4;
    const Floats scale = splat(layout_.bins_per_unit);
    const std::int32_t* starts = layout_.cell_starts.data();
    Bin* sums = sums_.data() + GridLayout::gap_bins;
    for (std::int64_t x = 0, end = cells * layout_.side; x < end; x += tile) {
      ahead.advance(4);
      Ints bins[vectors];
      Ints pairs[vectors];
      for (int i = 0; i < vectors; ++i) {
        const Floats value = clamped(load_tile_part(rows, x, i));
        bins[i] = truncate(value * scale + splat(0.5F));
        pairs[i] = truncate(hn::MulAdd(value, splat(tile_one), splat(0.5F))) |
                   hn::Set(int_tag, 1 << weight_shift);
      }
      Ints least = bins[0], most = bins[0];
      for (const Ints& bin : bins) least = hn::Min(least, bin), most = hn::Max(most, bin);
      const std::int32_t last = hn::GetLane(hn::MaxOfLanes(int_tag, most));
      Bin* cell = sums + starts[x];
      for (std::int32_t bin = hn::GetLane(hn::MinOfLanes(int_tag, least)); bin <= last; ++bin) {
        Ints sum = hn::Zero(int_tag);
        for (int i = 0; i < vectors; ++i)
          sum = hn::IfThenElse(bins[i] == hn::Set(int_tag, bin), sum + pairs[i], sum);
        const hn::ScalableTag<std::uint32_t> sum_tag;
        const std::uint64_t both = hn::GetLane(hn::SumOfLanes(sum_tag, hn::BitCast(sum_tag, sum)));
        cell[bin] +=
            (both >> weight_shift) * (one << 32) + both % (1 << weight_shift) * (one / tile_one);
      }
    }
  }

  HWY_INLINE static Floats load_tile_part(const std::array<const float*, tile>& rows,
                                          std::int64_t x, std::int64_t part) {
#if HWY_TARGET == HWY_AVX3
    const hn::Full256<float> half;
    return hn::Combine(float_tag, hn::LoadU(half, rows[2 * part + 1] + x),
                       hn::LoadU(half, rows[2 * part] + x));
#else
    return load(rows[part * float_lanes / tile] + x + part * float_lanes % tile);
#endif
  }

  void find_bins(const float* pixels, std::int64_t count) {
    const Floats scale = splat(layout_.bins_per_unit);
    const std::int32_t* starts = layout_.cell_starts.data();
    std::int32_t* places = places_.data();
    std::int32_t* values = values_.data();
    for (std::int64_t x = 0; x < count; x += float_lanes) {
      const Floats value = load_clamped(pixels + x);
      const Ints bin = truncate(value * scale + splat(0.5F));
      hn::Store(bin + hn::Load(int_tag, starts + x), int_tag, places + x);
      hn::Store(truncate(hn::MulAdd(value, splat(one), splat(0.5F))), int_tag, values + x);
    }
  }

  /// Successive additions go to different cells, and so never wait for one another.
  void add_to_bins(std::int64_t cells, Prefetcher ahead) {
    const std::int64_t side = layout_.side;
    Bin* sums = sums_.data() + GridLayout::gap_bins;
    const std::int32_t* places = places_.data();
    const std::int32_t* values = values_.data();
    for (std::int64_t i = 0; i < side; ++i) {
      for (std::int64_t x = i; x < cells * side; x += GridLayout::cell_group * side) {
        ahead.advance(1);
#pragma GCC unroll 16
        for (std::int64_t cell = 0; cell < GridLayout::cell_group; ++cell)
          sums[places[x + cell * side]] += (one << 32) + values[x + cell * side];
      }
    }
  }

  GridLayout layout_;
  AlignedVector<std::uint64_t> sums_;
  AlignedVector<float> spare_;
  /// The bin index of each pixel. Entries past the end of a narrow block point into cells that are
  /// never read.
  AlignedVector<std::int32_t> places_;
  AlignedVector<std::int32_t> values_;
};

}  // namespace pixbench::HWY_NAMESPACE::grid
HWY_AFTER_NAMESPACE();

#endif
