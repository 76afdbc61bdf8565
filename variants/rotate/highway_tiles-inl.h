// Rotates by any angle, one tile of the output at a time. A tile's source fits the first-level
// cache, and positions within it fit 32 bits. A tile that reaches past the image reads a copy with
// zeros around it, so that no pixel needs a test.
#if defined(PIXBENCH_ROTATE_TILES) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXBENCH_ROTATE_TILES
#undef PIXBENCH_ROTATE_TILES
#else
#define PIXBENCH_ROTATE_TILES
#endif

#include <cstring>

#include "suites/rotate.h"
#include "variants/highway_pixels-inl.h"
#include "variants/highway_support.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE {

enum class Gather { instruction, scalar };

template <class T, bool Bilinear, Gather How>
class TileRotator {
 public:
  static constexpr int tile_width = 64, tile_height = 32;

  explicit TileRotator(const Rotation& rotation)
      : rotation_(rotation), padded_(padded_pitch * padded_pitch) {}

  [[nodiscard]] std::int64_t scratch_bytes() const { return bytes_of(padded_); }

  void operator()(const ConstView& input, const View& output, const Block& block) {
    for (std::int64_t y = block.y; y < block.y + block.height; y += tile_height) {
      for (std::int64_t x = block.x; x < block.x + block.width; x += tile_width) {
        rotate_tile(
            input, output,
            {x, y, block.plane,
             static_cast<int>(std::min<std::int64_t>(tile_width, block.x + block.width - x)),
             static_cast<int>(std::min<std::int64_t>(tile_height, block.y + block.height - y))});
      }
    }
  }

 private:
  using Int = std::int32_t;
  static constexpr int bits = Rotation::fraction_bits;
  /// This is more than a tile's diagonal, with its neighbours and the overrun of a 4-byte load.
  static constexpr std::int64_t padded_pitch = 80;

  /// The source of a whole tile, even if the image cuts the tile short.
  struct Box {
    std::int64_t left, top, right, bottom;
  };

  [[nodiscard]] Rotation::Position source_of(std::int64_t x, std::int64_t y) const {
    const auto [u, v] = rotation_.source_of(x, y);
    constexpr std::int64_t offset = Bilinear ? 0 : Rotation::one / 2;
    return {u + offset, v + offset};
  }

  [[nodiscard]] Box box_of(std::int64_t x, std::int64_t y) const {
    const auto [u, v] = source_of(x, y);
    const std::int64_t c = rotation_.cosine, s = rotation_.sine, w = tile_width - 1,
                       h = tile_height - 1;
    const auto least = [](std::int64_t a, std::int64_t b) {
      return std::min<std::int64_t>(a, 0) + std::min<std::int64_t>(b, 0);
    };
    return {(u + least(c * w, s * h)) >> bits, (v + least(-s * w, c * h)) >> bits,
            ((u - least(-c * w, -s * h)) >> bits) + 4, ((v - least(s * w, -c * h)) >> bits) + 2};
  }

  HWY_NOINLINE HWY_FLATTEN void rotate_tile(const ConstView& input, const View& output,
                                            const Block& tile) {
    const Box box = box_of(tile.x, tile.y);
    T* to = output.row<T>(tile.y, tile.plane) + tile.x;
    if (box.right <= 0 || box.left >= input.width || box.bottom <= 0 || box.top >= input.height) {
      for (int j = 0; j < tile.height; ++j)
        std::fill_n(to + j * output.row_stride, tile.width, T{});
      return;
    }
    const bool is_inside = box.left >= 0 && box.right <= input.width && box.top >= 0 &&
                           box.bottom <= input.height && input.row_stride < 1 << 22;
    const T* const source =
        is_inside ? input.row<T>(box.top, tile.plane) + box.left : pad(input, box, tile.plane);
    const auto pitch = static_cast<Int>(is_inside ? input.row_stride : padded_pitch);

    const auto [u, v] = source_of(tile.x, tile.y);
    const auto c = static_cast<Int>(rotation_.cosine), s = static_cast<Int>(rotation_.sine);
    const auto all = [](std::int64_t value) { return hn::Set(int_tag, static_cast<Int>(value)); };
    Ints first_u = all(u - box.left * Rotation::one) + all(c) * hn::Iota(int_tag, 0);
    Ints first_v = all(v - box.top * Rotation::one) - all(s) * hn::Iota(int_tag, 0);
    const auto each_vector = [&](Ints us, Ints vs, auto visit) {
#pragma GCC unroll 1
      for (int i = 0; i < tile_width;
           i += float_lanes, us = us + all(c * float_lanes), vs = vs - all(s * float_lanes))
        visit(i, us, vs);
    };

    const Box next = box_of(tile.x + tile_width, tile.y);
    const std::int64_t rows_to_fetch = ceil_div(next.bottom - next.top, tile_height);
    const std::int64_t row_bytes = input.row_stride * sizeof(T),
                       width_bytes = (next.right - next.left) * sizeof(T);
    std::int64_t ahead = next.top * row_bytes + next.left * std::int64_t{sizeof(T)};
    const T* const plane = input.row<T>(0, tile.plane);

    alignas(cache_line_bytes) Int places[2][tile_width];
    const auto find_places = [&](int j, Ints us, Ints vs) {
      each_vector(us, vs, [&](int i, Ints at_u, Ints at_v) {
        hn::Store(hn::ShiftRight<bits>(at_v) * all(pitch) + hn::ShiftRight<bits>(at_u), int_tag,
                  places[j % 2] + i);
      });
    };
    find_places(0, first_u, first_v);
    for (int j = 0; j < tile.height; ++j, to += output.row_stride) {
      for (std::int64_t row = 0; row < rows_to_fetch; ++row, ahead += row_bytes) {
        for (std::int64_t at = 0; at < width_bytes + cache_line_bytes - 1; at += cache_line_bytes)
          prefetch_far(plane, ahead + at);
      }
      for (std::size_t at = 0; at < tile_width * sizeof(T); at += cache_line_bytes)
        prefetch_far(to + tile.width, at);
      // A row's places are stored one row early, so that their loads never wait for those stores.
      find_places(j + 1, first_u + all(s), first_v + all(c));
      const Int* const own = places[j % 2];
      T partial[tile_width];
      T* const row = tile.width == tile_width ? to : partial;
      if constexpr (Bilinear) {
        each_vector(first_u, first_v, [&](int i, Ints at_u, Ints at_v) {
          store_pixels(interpolate(source, pitch, own + i, at_u, at_v), row + i);
        });
      } else {
        copy_nearest(source, own, row);
      }
      if (row == partial) std::copy_n(partial, tile.width, to);
      first_u = first_u + all(s);
      first_v = first_v + all(c);
    }
  }

  const T* pad(const ConstView& input, const Box& box, std::int64_t plane) {
    std::fill_n(padded_.begin(), (box.bottom - box.top) * padded_pitch, T{});
    const std::int64_t left = std::max<std::int64_t>(box.left, 0),
                       right = std::min(box.right, input.width);
    for (std::int64_t y = std::max<std::int64_t>(box.top, 0);
         y < std::min(box.bottom, input.height); ++y)
      std::copy(input.row<T>(y, plane) + left, input.row<T>(y, plane) + right,
                &padded_[(y - box.top) * padded_pitch + left - box.left]);
    return padded_.data();
  }

  /// Loads the `Word` at each of a vector's worth of places.
  template <class Word, std::size_t... Lane>
  static HWY_INLINE Ints gather_by_lanes(const T* source, const Int* places,
                                         std::index_sequence<Lane...> /*all*/) {
    const auto word_at = [&](Int place) {
      Word word;
      std::memcpy(&word, source + place, sizeof word);
      return word;
    };
    // NOLINTNEXTLINE(modernize-use-using): GCC ignores the attribute there.
    typedef Word Raw __attribute__((vector_size(sizeof(Ints))));
    return Ints{reinterpret_cast<decltype(Ints::raw)>(Raw{word_at(places[Lane])...})};
  }

  static HWY_INLINE Ints gather_words(const T* source, const Int* places) {
    if constexpr (How == Gather::instruction) {
      return hn::GatherOffset(int_tag, reinterpret_cast<const Int*>(source),
                              hn::ShiftLeft<sizeof(T) / 2>(hn::Load(int_tag, places)));
    } else {
      return gather_by_lanes<Int>(source, places, std::make_index_sequence<float_lanes>());
    }
  }

  /// Returns the pixels at the places, and those to their right.
  static HWY_INLINE std::pair<Floats, Floats> gather_pairs(const T* source, const Int* places) {
    if constexpr (std::is_integral_v<T>) {
      const Ints words = gather_words(source, places),
                 mask = hn::Set(int_tag, std::numeric_limits<T>::max());
      return {hn::ConvertTo(float_tag, hn::And(words, mask)),
              hn::ConvertTo(float_tag, hn::And(hn::ShiftRight<8 * sizeof(T)>(words), mask))};
    } else {
      const auto half = [&](const Int* some) {
        if constexpr (How == Gather::instruction) {
          const hn::ScalableTag<std::int64_t> wide;
          const auto offsets =
              hn::PromoteTo(wide, hn::LoadU(hn::Rebind<Int, decltype(wide)>(), some));
          return hn::BitCast(float_tag,
                             hn::GatherOffset(wide, reinterpret_cast<const std::int64_t*>(source),
                                              hn::ShiftLeft<2>(offsets)));
        } else {
          return hn::BitCast(
              float_tag,
              gather_by_lanes<double>(source, some, std::make_index_sequence<float_lanes / 2>()));
        }
      };
      const Floats lower = half(places), upper = half(places + float_lanes / 2);
      return {hn::ConcatEven(float_tag, upper, lower), hn::ConcatOdd(float_tag, upper, lower)};
    }
  }

  static HWY_INLINE Floats interpolate(const T* source, Int pitch, const Int* places, Ints u,
                                       Ints v) {
    const auto fraction = [](Ints position) {
      return hn::ConvertTo(float_tag, hn::And(position, hn::Set(int_tag, Rotation::one - 1))) *
             splat(1.0F / Rotation::one);
    };
    const auto [above_left, above_right] = gather_pairs(source, places);
    const auto [below_left, below_right] = gather_pairs(source + pitch, places);
    const Floats value = lerp(lerp(above_left, above_right, fraction(u)),
                              lerp(below_left, below_right, fraction(u)), fraction(v));
    return std::is_integral_v<T> ? value + splat(0.5F) : value;
  }

  static HWY_INLINE void copy_nearest(const T* source, const Int* places, T* to) {
    if constexpr (How == Gather::instruction) {
      for (int i = 0; i < tile_width; i += float_lanes) {
        const Ints words = gather_words(source, places + i);
        if constexpr (std::is_integral_v<T>) {
          const hn::Rebind<T, decltype(int_tag)> tag;
          hn::StoreU(hn::TruncateTo(tag, hn::BitCast(hn::ScalableTag<std::uint32_t>(), words)), tag,
                     to + i);
        } else {
          store(hn::BitCast(float_tag, words), to + i);
        }
      }
    } else {
#pragma GCC unroll 16
      for (int i = 0; i < tile_width; ++i) to[i] = source[places[i]];
    }
  }

  Rotation rotation_;
  AlignedVector<T> padded_;
};

}  // namespace pixbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
