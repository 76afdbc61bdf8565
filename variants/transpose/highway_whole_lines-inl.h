// Each tile is transposed in registers and written directly as whole cache lines, while the next
// tile is prefetched. Nothing goes through a temporary buffer, because stores to it would wait
// behind the slow stores to the output.
#if defined(PIXBENCH_TRANSPOSE_WHOLE_LINES) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXBENCH_TRANSPOSE_WHOLE_LINES
#undef PIXBENCH_TRANSPOSE_WHOLE_LINES
#else
#define PIXBENCH_TRANSPOSE_WHOLE_LINES
#endif

#include <cstring>

#include "variants/highway_support.h"
#include "variants/highway_vectors-inl.h"
#include "variants/stores.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE {

struct Corner {
  std::int64_t x, y;
};

/// T is an unsigned integer as wide as a pixel. Blocks are in input coordinates.
template <class T>
struct Transposer {
  static constexpr std::int64_t line = cache_line_bytes / sizeof(T);
  /// The side of the squares that `transpose_blocks` transposes.
  static constexpr int side = 16 / sizeof(T);
  /// A tile is several cache lines wide, because reading a few lines per page is far faster than
  /// reading one.
  static constexpr std::int64_t tile_lines = sizeof(T) == 8 ? 8 : 4;
  static constexpr std::int64_t tile = tile_lines * line;

  ConstView input;
  View output;
  T flipped_bits;
  Stores stores;

  void operator()(const Block& block) const {
    if (input.width < side || input.height < line) return by_pixels(block);
    if (input.width < line) return by_columns(block);
    if (stores == Stores::cached) return by_tiles<Stores::cached>(*this, block);
    if (stores == Stores::streamed && has_aligned_rows(output))
      return by_tiles<Stores::streamed>(*this, block);
    by_tiles<Stores::prefetched>(*this, block);
  }

  void by_pixels(const Block& block) const {
    for (std::int64_t x = block.x; x < block.x + block.width; ++x) {
      for (std::int64_t y = block.y; y < block.y + block.height; ++y) {
        T pixel;
        std::memcpy(&pixel, &input.at<T>(x, y, block.plane), sizeof pixel);
        pixel ^= flipped_bits;
        std::memcpy(&output.at<T>(y, x, block.plane), &pixel, sizeof pixel);
      }
    }
  }

  HWY_NOINLINE HWY_FLATTEN void by_columns(const Block& block) const {
    for (std::int64_t top = block.y; top < block.y + block.height; top += line) {
      const std::int64_t y = std::min(top, input.height - line);
      for (std::int64_t left = 0; left < input.width; left += side) {
        const std::int64_t x = std::min(left, input.width - side);
        transpose_column<false>(input.row<T>(y, block.plane) + x,
                                output.row<T>(x, block.plane) + y);
      }
    }
  }

  template <Stores Kind>
  static void by_tiles(const Transposer& own, const Block& block) {
    const std::int64_t end_x = block.x + block.width;
    for (std::int64_t y = block.y; y < block.y + block.height; y += tile) {
      for (std::int64_t x = block.x; x < end_x; x += tile) {
        const bool wraps = x + tile >= end_x;
        transpose_tile<Kind>(own, {x, y}, wraps ? Corner{block.x, y + tile} : Corner{x + tile, y},
                             block.plane);
      }
    }
  }

  /// `own` is passed by value, so that the compiler knows that no store changes it. The last
  /// columns and rows overlap earlier ones. Those may belong to another thread, which writes the
  /// same values.
  template <Stores Kind>
  HWY_NOINLINE HWY_FLATTEN static void transpose_tile(const Transposer own, Corner at, Corner next,
                                                      std::int64_t plane) {
    const std::int64_t end_x = std::min(at.x + tile, own.input.width);
    const std::int64_t end_y = std::min(at.y + tile, own.input.height);
    const T* const first_input = own.input.template row<T>(0, plane);
    T* const first_output = own.output.template row<T>(0, plane);
    TileFetcher next_input(first_input, own.input.row_stride, next);
    TileFetcher next_output(first_output, own.output.row_stride, {next.y, next.x});
    for (std::int64_t left = at.x; left < end_x; left += line) {
      const std::int64_t x = std::min(left, own.input.width - line);
      for (std::int64_t top = at.y; top < end_y; top += line) {
        const std::int64_t y = std::min(top, own.input.height - line);
        const T* from = first_input + y * own.input.row_stride + x;
        T* to = first_output + x * own.output.row_stride + y;
        for (int column = 0; column < line; column += side) {
          if (Kind != Stores::cached) next_input.advance();
          if (Kind == Stores::prefetched) {
            next_output.advance();
            // A store that straddles two lines is slow unless both are in the first-level cache.
            for (int j = 0; j < side; ++j)
              prefetch_near(to + (column + j) * own.output.row_stride, 2 * cache_line_bytes - 1);
          }
          if (Kind == Stores::streamed && y == top) {
            own.transpose_column<true>(from + column, to + column * own.output.row_stride);
          } else {
            own.transpose_column<false>(from + column, to + column * own.output.row_stride);
          }
        }
      }
    }
  }

  /// Prefetches a tile row by row. Each step fetches as many cache lines as `transpose_column`
  /// moves.
  class TileFetcher {
   public:
    /// It prefetches the last byte of each line, because with unaligned rows the first byte was
    /// already fetched with the previous tile.
    TileFetcher(const T* image, std::int64_t stride, Corner at)
        : image_(image),
          row_bytes_(stride * sizeof(T)),
          place_((at.y * stride + at.x + line) * sizeof(T) - 1) {}

    HWY_INLINE void advance() {
      constexpr int lines = std::min<int>(side, tile_lines);
#pragma GCC unroll 4
      for (int done = 0; done < side; done += lines) {
        for (int i = 0; i < lines; ++i)
          prefetch_far(image_, place_ + (line_ + i) * cache_line_bytes);
        line_ = lines == tile_lines ? 0 : (line_ + lines) % tile_lines;
        if (line_ == 0) place_ += row_bytes_;
      }
    }

   private:
    const T* image_;
    std::int64_t row_bytes_, place_;
    unsigned line_ = 0;
  };

  /// Transposes `side` columns of `line` rows. Each load gathers 16-byte blocks from several rows,
  /// which replaces the first rounds of shuffles.
  template <bool Streams>
  HWY_INLINE void transpose_column(const T* from, T* to) const {
    const hn::ScalableTag<T> tag;
    constexpr std::int64_t lanes = HWY_LANES(T);
    constexpr int vectors = line / lanes;
    const std::int64_t stride = input.row_stride;
    hn::Vec<decltype(tag)> rows[vectors][side];
#pragma GCC unroll 4
    for (int v = 0; v < vectors; ++v) {
      const T* row = from + v * lanes * stride;
#pragma GCC unroll 16
      for (int j = 0; j < side; ++j, row += stride) {
        keep_as_one_register(row);
        rows[v][j] =
            load_blocks(tag, [&](std::int64_t block) { return row + block * side * stride; });
        if constexpr (sizeof(T) == 8) rows[v][j] ^= hn::Set(tag, flipped_bits);
      }
      transpose_blocks(rows[v]);
    }
#pragma GCC unroll 16
    for (int j = 0; j < side; ++j, to += output.row_stride) {
      keep_as_one_register(to);
      for (int v = 0; v < vectors; ++v) put<Streams>(rows[v][j], to + v * lanes);
    }
  }
};

template <class T>
Kernel whole_line_transpose(const Shape& input, T flipped_bits, Stores stores, int side) {
  // Each input column is an output row on its own page. The block size lets the TLB hold all those
  // pages.
  const Blocks blocks =
      Blocks::even(input, {side, side}, {Transposer<T>::tile, Transposer<T>::tile});
  return [=](Inputs inputs, Outputs outputs, Context& context) {
    const Transposer<T> transpose{inputs[0], outputs[0], flipped_bits, stores};
    in_runs(blocks.count(), 2 * input.bytes(), context,
            [&](std::int64_t begin, std::int64_t end, int /*thread*/) {
              for (std::int64_t index = begin; index < end; ++index) transpose(blocks[index]);
              hwy::FlushStream();
            });
  };
}

}  // namespace pixbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
