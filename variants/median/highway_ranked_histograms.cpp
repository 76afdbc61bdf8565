// A histogram median for u16 and f32. It sorts a block's pixels once, and divides their ranks into
// 256 levels. Column histograms then find the level of each window's median, and the median's rank
// among the window's pixels of that level. Finally it scans that level's pixels in sorted order,
// counting those inside the window until it reaches that rank.

#include <bit>

#include "variants/median/highway_methods.h"
#include "variants/median/radix_sort.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "variants/median/highway_ranked_histograms.cpp"
#include <hwy/foreach_target.h>

#include "variants/median/highway_histogram_sweep-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE {
namespace {

/// Returns the position of the set bit that has `n` set bits below it.
HWY_INLINE int nth_set_bit(std::uint64_t bits, int n) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  return __builtin_ctzll(_pdep_u64(std::uint64_t{1} << n, bits));
#else
  for (; n > 0; --n) bits &= bits - 1;
  return __builtin_ctzll(bits);
#endif
}

/// `Place` is an integer type that can hold a column or row number of the padded block.
template <class T, class Place, class Count>
class BlockFilter {
 public:
  BlockFilter(int radius, const Blocks& blocks)
      : radius_(radius),
        pitch_(blocks.width + 2 * radius),
        row_(pitch_),
        levels_(pitch_ * (blocks.height + 2 * radius)),
        items_(2 * levels_.size()),
        columns_(round_up(std::ssize(levels_), word_bits)),
        rows_(columns_.size()),
        sweep_(radius, blocks.width) {}

  [[nodiscard]] std::int64_t scratch_bytes() const {
    return bytes_of(row_, levels_, items_, columns_, rows_) + sweep_.scratch_bytes();
  }

  void operator()(const ConstView& input, const View& output, const Block& block) {
    const Sorted sorted = sort_block(input, block);
    const std::int64_t per_level = round_up(ceil_div(std::ssize(sorted.items), 256), word_bits);
    spread_ranks(sorted.items, per_level);

    const auto find = [sorted, per_level, columns = columns_.data(), rows = rows_.data(),
                       reach = 2 * radius_, corner = &output.at<T>(block.x, block.y, block.plane),
                       stride = output.row_stride](int x, int y, int level, int ties) {
      std::int64_t rank = level * per_level;
      std::uint64_t inside = 0;
      for (;; rank += word_bits) {
        inside = inside_window(columns + rank, rows + rank, x, y, reach);
        const int count = __builtin_popcountll(inside);
        if (count > ties) break;
        ties -= count;
      }
      corner[y * stride + x] =
          pixel_of((sorted.items[rank + nth_set_bit(inside, ties)] >> key_bit) + sorted.least);
    };
    sweep_.run(
        block.width, block.height, [&](int y) { return &levels_[y * pitch_]; }, find);
  }

 private:
  static constexpr int word_bits = 64;
  static constexpr int place_bits = 8 * sizeof(Place);
  static constexpr int key_bit = 2 * place_bits;
  /// Packs a key, a row and a column, from the high bits to the low.
  using Item = std::conditional_t<sizeof(T) + 2 * sizeof(Place) == 4, std::uint32_t, std::uint64_t>;

  /// `least` has been subtracted from every key, which leaves fewer digits to sort.
  struct Sorted {
    std::span<const Item> items;
    std::uint32_t least;
  };

  static std::uint32_t key_of(T pixel) {
    if constexpr (std::is_same_v<T, float>) {
      const auto bits = std::bit_cast<std::int32_t>(pixel);
      return bits ^ (bits >> 31 | INT32_MIN);
    } else {
      return pixel;
    }
  }

  static T pixel_of(std::uint32_t key) {
    if constexpr (std::is_same_v<T, float>) {
      return std::bit_cast<float>(key ^ (static_cast<std::int32_t>(~key) >> 31 | INT32_MIN));
    } else {
      return key;
    }
  }

  Sorted sort_block(const ConstView& input, const Block& block) {
    const std::int64_t width = block.width + 2 * radius_;
    const std::int64_t height = block.height + 2 * radius_;
    const std::span<Item> items(items_.data(), width * height);
    std::uint32_t least = UINT32_MAX;
    std::uint32_t greatest = 0;
    for (std::int64_t y = 0; y < height; ++y) {
      copy_extended_row(input, block.x - radius_, block.y + y - radius_, block.plane, width,
                        row_.data());
      const T* pixels = row_.data();
      Item* to = &items[y * width];
      for (std::uint32_t x = 0; x < width; ++x) {
        const std::uint32_t key = key_of(pixels[x]);
        least = std::min(least, key);
        greatest = std::max(greatest, key);
        to[x] = Item{key} << key_bit | static_cast<Item>(y << place_bits) | x;
      }
    }
    for (Item& item : items) item -= Item{least} << key_bit;
    return {radix_sort(items, std::span(&items_[items.size()], items.size()), key_bit,
                       std::bit_width(greatest - least)),
            least};
  }

  void spread_ranks(std::span<const Item> items, std::int64_t per_level) {
    const std::int64_t count = std::ssize(items);
    const std::int64_t pitch = pitch_;
    Place* columns = columns_.data();
    Place* rows = rows_.data();
    std::uint8_t* levels = levels_.data();
    for (std::int64_t rank = 0; rank < count; ++rank) {
      columns[rank] = items[rank];
      rows[rank] = items[rank] >> place_bits;
    }
    for (std::int64_t level = 0, rank = 0; rank < count; ++level) {
      for (const std::int64_t end = std::min(count, rank + per_level); rank < end; ++rank)
        levels[rows[rank] * pitch + columns[rank]] = level;
    }
  }

  /// Returns a mask of which of 64 ranks lie inside the window. For a position left of or above the
  /// window, the unsigned subtraction wraps and so exceeds `reach`.
  static HWY_INLINE std::uint64_t inside_window(const Place* columns, const Place* rows, int x,
                                                int y, int reach) {
    const hn::ScalableTag<Place> tag;
    const auto beyond = [&](int i) {
      const auto distance = hn::Max(hn::Sub(hn::Load(tag, columns + i), hn::Set(tag, x)),
                                    hn::Sub(hn::Load(tag, rows + i), hn::Set(tag, y)));
      return hn::SaturatedSub(distance, hn::Set(tag, reach));
    };
    std::uint64_t word = 0;
    for (int i = 0; i < word_bits; i += HWY_LANES(Place)) {
      std::uint64_t bits = 0;
      hn::StoreMaskBits(tag, hn::Eq(beyond(i), hn::Zero(tag)),
                        reinterpret_cast<std::uint8_t*>(&bits));
      word |= bits << i;
    }
    return word;
  }

  int radius_;
  std::int64_t pitch_;
  std::vector<T> row_;
  std::vector<std::uint8_t> levels_;
  std::vector<Item> items_;
  /// The column and the row of the pixel of each rank.
  AlignedVector<Place> columns_;
  AlignedVector<Place> rows_;
  HistogramSweep<Count> sweep_;
};

template <class T>
Kernel kernel_for(const Shape& image, int radius, Context& context) {
  // A larger block sorts less of the padding repeatedly, but has more pixels to scan in each level.
  constexpr int largest_8_bit_radius = 72;
  const std::int64_t side =
      radius <= largest_8_bit_radius ? std::min(256 - 2 * radius, 64 + 3 * radius) : 2 * radius;
  const Blocks blocks = Blocks::even(image, {side, side});
  if (radius <= largest_8_bit_radius)
    return block_by_block(blocks, BlockFilter<T, std::uint8_t, std::int16_t>(radius, blocks),
                          context);
  if (radius <= largest_16_bit_radius)
    return block_by_block(blocks, BlockFilter<T, std::uint16_t, std::int16_t>(radius, blocks),
                          context);
  return block_by_block(blocks, BlockFilter<T, std::uint16_t, std::int32_t>(radius, blocks),
                        context);
}

Kernel ranked_histograms(const Shape& image, int radius, Context& context) {
  return image.type == PixelType::u16 ? kernel_for<std::uint16_t>(image, radius, context)
                                      : kernel_for<float>(image, radius, context);
}

}  // namespace
}  // namespace pixbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixbench {

Prepared prepare_ranked_histograms(const Shapes& shapes, const MedianParams& params,
                                   Context& context) {
  return PIXBENCH_FOR_ISA(context, ranked_histograms)(shapes.inputs[0], params.radius, context);
}

static const Registration registration = register_highway_variant(
    median_suite(), {.name = "ranked_histograms",
                     .idea = "Column histograms on a block's ranks find 1/256 of them, and a "
                             "vector scan finds the median there.",
                     .types = {PixelType::u16, PixelType::f32},
                     .prepare = prepare_ranked_histograms});

}  // namespace pixbench
#endif
