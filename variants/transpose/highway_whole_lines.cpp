// Bands of rows are read from left to right, and turned in registers straight into whole cache
// lines. Nothing is staged in memory: such stores would wait behind the slow ones to the output.

#include <cstring>

#include "suites/transpose.h"
#include "variants/highway_support.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "variants/transpose/highway_whole_lines.cpp"
#include <hwy/foreach_target.h>

#include "variants/highway_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE {
namespace {

/// Keeps the compiler from giving each unrolled step an address of its own, which it would spill.
template <class T>
HWY_INLINE void keep_as_one_register(T*& pointer) {
  asm("" : "+r"(pointer));
}

/// T is an unsigned integer as wide as a pixel. Blocks are those of the input.
template <class T>
struct Transposer {
  static constexpr std::int64_t line = cache_line_bytes / sizeof(T);
  /// Of the squares that `transpose_blocks` turns.
  static constexpr int side = 16 / sizeof(T);
  /// More rows would outnumber the streams that the hardware fetches ahead. Fewer would visit each
  /// output page more often.
  static constexpr std::int64_t band = 2 * line;

  ConstView input;
  View output;
  T flipped_bits;

  void operator()(const Block& block) const {
    if (input.width < side || input.height < line) return by_pixels(block);
    const Stores stores = stores_for({&output, 1});
    if (stores == Stores::cached) return by_lines<Stores::cached>(*this, block);
    if (stores == Stores::streamed) return by_lines<Stores::streamed>(*this, block);
    by_lines<Stores::prefetched>(*this, block);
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

  /// Takes copies, which no store can change. The last columns and rows overlap the ones before.
  template <Stores Kind>
  HWY_NOINLINE HWY_FLATTEN static void by_lines(const Transposer own, const Block block) {
    const std::int64_t end_x = block.x + block.width;
    const std::int64_t end_y = block.y + block.height;
    for (std::int64_t top = block.y; top < end_y; top += band) {
      for (std::int64_t left = block.x; left < end_x; left += line) {
        for (std::int64_t row = top; row < std::min(top + band, end_y); row += line) {
          const std::int64_t y = std::min(row, own.input.height - line);
          for (std::int64_t column = left; column < std::min(left + line, end_x); column += side) {
            const std::int64_t x = std::min(column, own.input.width - side);
            const T* from = own.input.template row<T>(y, block.plane) + x;
            T* to = own.output.template row<T>(x, block.plane) + y;
            // Each column asks for a quarter of the rows' next lines.
            for (int j = 0; Kind != Stores::cached && j < side; ++j)
              prefetch_near(from + (column - left + j) * own.input.row_stride, cache_line_bytes);
            // NOLINTNEXTLINE(bugprone-branch-clone): they are alike for one kind of store only.
            y == row ? own.turn_column<Kind>(from, to) : own.turn_column<Stores::cached>(from, to);
          }
        }
      }
    }
  }

  /// `side` columns of `line` rows. The loads gather, and so do the first rounds of the work.
  template <Stores Kind>
  HWY_INLINE void turn_column(const T* from, T* to) const {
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
      // The end of the next line's worth, since that starts in the line that this one ends in.
      if (Kind == Stores::prefetched) prefetch_near(to, 2 * cache_line_bytes - 1);
      for (int v = 0; v < vectors; ++v) put<Kind == Stores::streamed>(rows[v][j], to + v * lanes);
    }
  }
};

template <class T>
Kernel kernel_for(const Shape& input, T flipped_bits) {
  // Each column is an output row, with a page of its own, and the TLB is to hold them all.
  const Blocks blocks =
      Blocks::even(input, {1024, 1024}, {Transposer<T>::line, Transposer<T>::band});
  return [=](Inputs inputs, Outputs outputs, Context& context) {
    const Transposer<T> transpose{inputs[0], outputs[0], flipped_bits};
    in_runs(blocks.count(), 2 * input.bytes(), context,
            [&](std::int64_t begin, std::int64_t end, int /*thread*/) {
              for (std::int64_t index = begin; index < end; ++index) transpose(blocks[index]);
              hwy::FlushStream();
            });
  };
}

Kernel whole_lines(const Shape& input, const TransposeParams& params) {
  if (input.type == PixelType::u8) return kernel_for<std::uint8_t>(input, 0);
  if (input.type == PixelType::u16) return kernel_for<std::uint16_t>(input, 0);
  if (input.type == PixelType::f32) return kernel_for<std::uint32_t>(input, 0);
  // The top bit is the sign of the imaginary part.
  return kernel_for(input, static_cast<std::uint64_t>(params.conjugate) << 63);
}

}  // namespace
}  // namespace pixbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixbench {

static const Registration registration = register_highway_variant(
    transpose_suite(), {.name = "whole_lines",
                        .idea = "Squares turned in registers straight into whole cache lines, "
                                "which are streamed or fetched ahead.",
                        .prepare = [](const Shapes& shapes, const TransposeParams& params,
                                      Context& context) -> Prepared {
                          return PIXBENCH_FOR_ISA(context, whole_lines)(shapes.inputs[0], params);
                        }});

}  // namespace pixbench
#endif
