// Each tile is transposed into a small buffer, and the buffer's rows are then copied to the output.
// That is more work than writing directly, but both images are then touched in runs of whole cache
// lines, each line once, whatever their strides. So rows that lie a power of two apart do not evict
// each other, and rows that do not start on a cache line can still be streamed.
#if defined(PIXBENCH_TRANSPOSE_BUFFERED_TILES) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXBENCH_TRANSPOSE_BUFFERED_TILES
#undef PIXBENCH_TRANSPOSE_BUFFERED_TILES
#else
#define PIXBENCH_TRANSPOSE_BUFFERED_TILES
#endif

#include <cstring>

#include "variants/highway_support.h"
#include "variants/highway_vectors-inl.h"
#include "variants/stores.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE {

using std::int64_t;

/// T is an unsigned integer as wide as a pixel. Tiles are in input coordinates.
template <class T, Stores Kind>
class TileTransposer {
 public:
  static constexpr int64_t line = cache_line_bytes / sizeof(T);
  /// The side of the squares that `transpose_blocks` transposes.
  static constexpr int side = 16 / sizeof(T);

  TileTransposer(const Blocks& tiles, T flipped_bits)
      : flipped_bits_(flipped_bits),
        // An odd number of lines spreads the buffer's rows over all sets of the cache.
        pitch_(((tiles.height / line + 1) | 1) * line),
        tiles_(tiles),
        buffers_(2 * pitch_ * tiles.width) {}

  [[nodiscard]] int64_t scratch_bytes() const { return bytes_of(buffers_); }

  /// Fills one buffer with a tile while it writes the tile before from the other, so that memory
  /// is read and written at the same time.
  HWY_FLATTEN void operator()(const ConstView& input, const View& output, int64_t first,
                              int64_t last) {
    Staged ready{};
    for (int64_t index = first; index < last; ++index) {
      const Block tile = tiles_[index];
      const Staged next = stage(input, output, tile, &buffers_[index % 2 * pitch_ * tiles_.width]);
      const int64_t width = tile.x + tile.width - next.left;
      const bool wraps = tile.x + tile.width == input.width;
      const int64_t ahead = wraps ? tile.height * input.row_stride - tile.x : tiles_.width;
      const int64_t share = ceil_div(ready.tile.width, ceil_div(next.end - next.top, side));
      for (int64_t y = next.top, done = 0; y < next.end; y += side, done += share) {
        const int64_t row = std::min(y, next.end - side);
        fill_buffer(input.row<T>(row, tile.plane) + next.left, input.row_stride, width, ahead,
                    next.buffer + (row - next.top));
        write_rows(ready, output, done, std::min<int64_t>(done + share, ready.tile.width));
      }
      ready = next;
    }
    write_rows(ready, output, 0, ready.tile.width);
    if (Kind == Stores::streamed) hwy::FlushStream();
  }

 private:
  /// A tile, and the part of the input that its buffer holds.
  struct Staged {
    Block tile;
    int64_t left, top, end;
    T* buffer;
  };

  static Staged stage(const ConstView& input, const View& output, const Block& tile, T* buffer) {
    // Each output row's share runs from one line boundary to another, so it may end below the tile.
    const int64_t end =
        std::min(tile.y + tile.height + (has_aligned_rows(output) ? 0 : line), input.height);
    // A narrow or short last tile overlaps the one before it.
    return {tile, std::min(tile.x, input.width - line), std::min(tile.y, end - side), end, buffer};
  }

  HWY_INLINE void write_rows(const Staged& staged, const View& output, int64_t first,
                             int64_t last) const {
    const Block& tile = staged.tile;
    for (int64_t x = tile.x + first; x < tile.x + last; ++x) {
      T* row = output.row<T>(x, tile.plane);
      const int64_t head = pixels_before_line(row);
      const int64_t begin = tile.y == 0 ? 0 : std::min(tile.y + head, staged.end);
      write_run(staged.buffer + (x - staged.left) * pitch_ + (begin - staged.top), row + begin,
                std::min(tile.y + tile.height + head, staged.end) - begin, 4 * output.row_stride);
    }
  }

  /// Transposes `side` rows, and prefetches the pixels that lie `ahead` of them.
  HWY_INLINE void fill_buffer(const T* from, int64_t stride, int64_t width, int64_t ahead,
                              T* to) const {
    const hn::ScalableTag<T> tag;
    constexpr int64_t lanes = HWY_LANES(T);
    const int64_t pitch = pitch_;
    for (int64_t start = 0; start < width; start += lanes) {
      const int64_t x = std::min(start, width - lanes);
      hn::Vec<decltype(tag)> rows[side];
      const T* row = from + x;
#pragma GCC unroll 16
      for (int j = 0; j < side; ++j, row += stride) {
        keep_as_one_register(row);
        rows[j] = hn::LoadU(tag, row);
        if constexpr (sizeof(T) == 8) rows[j] ^= hn::Set(tag, flipped_bits_);
        prefetch_far(row, ahead * int64_t{sizeof(T)});
      }
      transpose_blocks(rows);
      T* column = to + x * pitch;
#pragma GCC unroll 16
      for (int j = 0; j < side; ++j, column += pitch) {
        keep_as_one_register(column);
        store_blocks(rows[j], [&](int64_t block) { return column + block * side * pitch; });
      }
    }
  }

  static HWY_INLINE void write_run(const T* from, T* to, int64_t count, int64_t ahead) {
    const hn::ScalableTag<T> tag;
    int64_t done = std::min(pixels_before_line(to), count);
    if (done > 0) std::memcpy(to, from, done * sizeof(T));
    for (; done + line <= count; done += line) {
      if (Kind == Stores::prefetched) prefetch_near(to + done, ahead * int64_t{sizeof(T)});
      for (int64_t i = 0; i < line; i += HWY_LANES(T))
        put<Kind == Stores::streamed>(hn::LoadU(tag, from + done + i), to + done + i);
    }
    if (done < count) std::memcpy(to + done, from + done, (count - done) * sizeof(T));
  }

  T flipped_bits_;
  int64_t pitch_;
  Blocks tiles_;
  AlignedVector<T> buffers_;
};

template <class T, Stores Kind>
Kernel transpose_by_tiles(const Blocks& tiles, T flipped_bits, Context& context) {
  std::vector transposers(context.threads(), TileTransposer<T, Kind>(tiles, flipped_bits));
  context.set_counter("scratch_bytes",
                      static_cast<double>(context.threads() * transposers[0].scratch_bytes()));
  return [tiles, transposers = std::move(transposers)](Inputs inputs, Outputs outputs,
                                                       Context& on) mutable {
    in_runs(tiles.count(), 2 * tiles.image.bytes(), on,
            [&](int64_t begin, int64_t end, int thread) {
              transposers[thread](inputs[0], outputs[0], begin, end);
            });
  };
}

template <class T>
Kernel buffered_transpose(const Shape& input, T flipped_bits, Stores stores, int tile_width,
                          int run_lines, Context& context) {
  constexpr int line = cache_line_bytes / sizeof(T);
  const Blocks tiles{input, tile_width, run_lines * line};
  return stores == Stores::streamed
             ? transpose_by_tiles<T, Stores::streamed>(tiles, flipped_bits, context)
             : transpose_by_tiles<T, Stores::prefetched>(tiles, flipped_bits, context);
}

/// A smaller image cannot be transposed in this way.
inline bool has_a_line_each_way(const Shape& input) {
  return std::min(input.width, input.height) * pixel_bytes(input.type) >= cache_line_bytes;
}

}  // namespace pixbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
