// The median of 256 levels in constant time per pixel, after Perreault and Hébert (2007). Each
// column has a histogram of 16 coarse bins, and a histogram of 16 fine bins for each coarse bin.
// Here all histograms are cumulative, so adding a pixel to one is a vector addition. After
// subtracting the median's rank, the number of negative counts is the median's bin.
//
// Highway includes this file once for each instruction set.

#if defined(PIXBENCH_MEDIAN_SWEEP) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXBENCH_MEDIAN_SWEEP
#undef PIXBENCH_MEDIAN_SWEEP
#else
#define PIXBENCH_MEDIAN_SWEEP
#endif

#include <hwy/highway.h>

#include "variants/highway_support.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr int bins = 16;

struct alignas(32) ColumnBins {
  std::array<std::int16_t, bins> counts;
};

/// Sixteen counts, held in as few vectors as possible.
template <class Count>
class Bins {
 public:
  HWY_INLINE explicit Bins(int value = 0) {
    for (V& part : parts_) part = hn::Set(Tag(), static_cast<Count>(value));
  }

  HWY_INLINE explicit Bins(const ColumnBins& column) {
    for (int i = 0; i < part_count; ++i) {
      const auto counts = hn::Load(hn::Rebind<std::int16_t, Tag>(), &column.counts[i * lanes]);
      if constexpr (sizeof(Count) == 2) {
        parts_[i] = counts;
      } else {
        parts_[i] = hn::PromoteTo(Tag(), counts);
      }
    }
  }

  HWY_INLINE Bins operator+(Bins other) const {
    for (int i = 0; i < part_count; ++i) other.parts_[i] = hn::Add(parts_[i], other.parts_[i]);
    return other;
  }

  HWY_INLINE Bins operator-(Bins other) const {
    for (int i = 0; i < part_count; ++i) other.parts_[i] = hn::Sub(parts_[i], other.parts_[i]);
    return other;
  }

  [[nodiscard]] HWY_INLINE int negatives() const {
    std::size_t count = 0;
    for (const V& part : parts_) count += hn::CountTrue(Tag(), hn::Lt(part, hn::Zero(Tag())));
    return static_cast<int>(count);
  }

  HWY_INLINE void store(Count* counts) const {
    for (int i = 0; i < part_count; ++i) hn::Store(parts_[i], Tag(), counts + i * lanes);
  }

 private:
  using Tag = hn::CappedTag<Count, bins>;
  using V = hn::Vec<Tag>;
  static constexpr std::int64_t lanes = hn::MaxLanes(Tag());
  static constexpr int part_count = bins / lanes;

  V parts_[part_count];
};

/// Up to this radius, a window's counts minus the median's rank fit in an int16.
inline constexpr int largest_16_bit_radius = 127;

template <class Count>
class HistogramSweep {
 public:
  /// An odd pitch spreads a column's histograms over the cache's sets.
  HistogramSweep(int radius, int widest)
      : side_(2 * radius + 1), pitch_((widest + side_) | 1), columns_((bins + 1) * pitch_) {}

  [[nodiscard]] std::int64_t scratch_bytes() const { return bytes_of(columns_); }

  /// `levels(y)` returns a row padded by the radius on both sides, where row 0 is the top row of
  /// the first window. The row must stay valid during the next call. `visit(x, y, level, ties)`
  /// receives each window's median level, and the median's rank among the window's pixels of that
  /// level.
  template <class Levels, class Visit>
  HWY_INLINE void run(int width, int height, const Levels& levels, const Visit& visit) {
    std::fill(columns_.begin(), columns_.end(), ColumnBins{});
    for (int y = 1 - side_; y < height; ++y) {
      const std::uint8_t* entering = levels(y + side_ - 1);
      if (y > 0) {
        move_columns<true>(entering, levels(y - 1), width + side_ - 1);
      } else {
        move_columns<false>(entering, nullptr, width + side_ - 1);
      }
      if (y >= 0) sweep_row(width, y, visit);
    }
  }

 private:
  using Narrow = Bins<std::int16_t>;
  using Window = Bins<Count>;

  /// `steps[bin]` is what one pixel in `bin` adds to a cumulative histogram.
  static constexpr std::array<ColumnBins, bins> steps = [] {
    std::array<ColumnBins, bins> table{};
    for (int bin = 0; bin < bins; ++bin)
      std::fill(table[bin].counts.begin() + bin, table[bin].counts.end(), 1);
    return table;
  }();

  template <bool AnyLeaves>
  HWY_NOINLINE void move_columns(const std::uint8_t* entering, const std::uint8_t* leaving,
                                 int count) {
    const std::int64_t pitch = pitch_;
    ColumnBins* fine = columns_.data();
    ColumnBins* coarse = fine + bins * pitch;
    for (int x = 0; x < count; ++x, ++fine, ++coarse) {
      const unsigned added = entering[x];
      Narrow coarse_counts = Narrow(*coarse) + Narrow(steps[added / bins]);
      ColumnBins& gaining = fine[added / bins * pitch];
      (Narrow(gaining) + Narrow(steps[added % bins])).store(gaining.counts.data());
      if constexpr (AnyLeaves) {
        const unsigned removed = leaving[x];
        coarse_counts = coarse_counts - Narrow(steps[removed / bins]);
        ColumnBins& losing = fine[removed / bins * pitch];
        (Narrow(losing) - Narrow(steps[removed % bins])).store(losing.counts.data());
      }
      coarse_counts.store(coarse->counts.data());
    }
  }

  static HWY_INLINE Window sum_of(const ColumnBins* columns, int count) {
    Window sum;
#pragma GCC unroll 4
    for (int x = 0; x < count; ++x) sum = sum + Window(columns[x]);
    return sum;
  }

  /// The window's fine histogram for a coarse bin is updated only when the median falls in that
  /// bin.
  template <class Visit>
  HWY_NOINLINE HWY_FLATTEN void sweep_row(int width, int y, const Visit visit) const {
    const int side = side_;
    const int rank = side * side / 2;
    const ColumnBins* all_fine = columns_.data();
    const ColumnBins* coarse_columns = all_fine + bins * pitch_;
    Window left_behind[bins];
    std::array<int, bins> left_at;
    left_at.fill(-side);
    // The counts go in the second half of each array, so that bin 0 also has a preceding entry.
    HWY_ALIGN std::array<Count, std::size_t{2} * bins> coarse_counts;
    HWY_ALIGN std::array<Count, std::size_t{2} * bins> fine_counts;
    coarse_counts[bins - 1] = -rank - 1;

    Window coarse = Window(-rank - 1) + sum_of(coarse_columns, side);
    for (int x = 0; x < width;) {
      const int bin = coarse.negatives();
      const ColumnBins* fine_columns = all_fine + bin * pitch_;
      const int gap = x - left_at[bin];
      Window fine = 2 * gap > side
                        ? sum_of(fine_columns + x, side)
                        : left_behind[bin] + sum_of(fine_columns + left_at[bin] + side, gap) -
                              sum_of(fine_columns + left_at[bin], gap);
      do {
        coarse.store(&coarse_counts[bins]);
        const Count before = coarse_counts[bins - 1 + bin];
        const Window within = fine + Window(before);
        const int place = within.negatives();
        fine_counts[bins - 1] = before;
        within.store(&fine_counts[bins]);
        visit(x, y, bin * bins + place, -fine_counts[bins - 1 + place] - 1);
        coarse = coarse + (Window(coarse_columns[x + side]) - Window(coarse_columns[x]));
        fine = fine + (Window(fine_columns[x + side]) - Window(fine_columns[x]));
      } while (++x < width && coarse.negatives() == bin);
      left_behind[bin] = fine;
      left_at[bin] = x;
    }
  }

  int side_;
  std::int64_t pitch_;
  /// A row of fine histograms for each coarse bin, and then the row of coarse ones.
  AlignedVector<ColumnBins> columns_;
};

}  // namespace pixbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
