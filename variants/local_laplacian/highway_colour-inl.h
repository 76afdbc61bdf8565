// The last stage collapses level 0 and scales the colours. Each 32-bit lane holds two pixels, so
// even and odd pixels are separated with a mask and a shift, and `up` needs no shuffle.
#if defined(PIXBENCH_LAPLACIAN_COLOUR) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXBENCH_LAPLACIAN_COLOUR
#undef PIXBENCH_LAPLACIAN_COLOUR
#else
#define PIXBENCH_LAPLACIAN_COLOUR
#endif

#include "variants/local_laplacian/highway_base-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE::laplacian {

struct ColourRow {
  std::array<const std::uint16_t*, 3> from;
  std::array<std::uint16_t*, 3> to;
  const float* detail;
  /// The nearer and the further row of the collapsed level 1.
  RowPair<const float> coarse;

  /// `x` must be even.
  [[nodiscard]] ColourRow from_pixel(std::int64_t x) const {
    return {{from[0] + x, from[1] + x, from[2] + x},
            {to[0] + x, to[1] + x, to[2] + x},
            detail + x,
            {coarse[0] + x / 2, coarse[1] + x / 2}};
  }
};

/// `count` must be a multiple of `2 * float_lanes`.
HWY_INLINE void colour_pixels(const ColourRow row, std::int64_t count) {
  const hn::ScalableTag<std::uint16_t> pixel_tag;
  const hn::ScalableTag<std::uint32_t> word_tag;
  constexpr std::int64_t ahead_bytes = 2048;
  const Ints low_half = hn::Set(int_tag, 0xffff);
  // Adding 2^23 to a float leaves its rounded value in the low bits. Subtracting 0.5 first turns
  // the rounding into truncation.
  constexpr float integer_base = 1 << 23;
  for (std::int64_t x = 0; x < count; x += 2 * float_lanes) {
    Ints channels[2][3];
    for (int c = 0; c < 3; ++c) {
      prefetch_far(row.from[c] + x, ahead_bytes);
      const auto pairs = hn::BitCast(word_tag, hn::LoadU(pixel_tag, row.from[c] + x));
      channels[0][c] = hn::BitCast(int_tag, pairs) & low_half;
      channels[1][c] = hn::BitCast(int_tag, hn::ShiftRight<16>(pairs));
    }
    prefetch_far(row.detail + x, 2 * ahead_bytes);
    prefetch_far(row.detail + x + float_lanes, 2 * ahead_bytes);
    const auto coarse = [&](std::int64_t step) {
      return hn::MulAdd(load(row.coarse[0] + x / 2 + step), splat(3),
                        load(row.coarse[1] + x / 2 + step));
    };
    const Floats low = load(row.detail + x), high = load(row.detail + x + float_lanes);
    const Floats details[2] = {hn::ConcatEven(float_tag, high, low),
                               hn::ConcatOdd(float_tag, high, low)};
    const Floats middle = coarse(0);
    for (int odd = 0; odd < 2; ++odd) {
      Ints* pixel = channels[odd];
      const Floats filtered = hn::MulAdd(hn::MulAdd(middle, splat(3), coarse(2 * odd - 1)),
                                         splat(1.0F / 16), details[odd]);
      const Floats gain = filtered / hn::MulAdd(luma_of(pixel[0], pixel[1], pixel[2]),
                                                splat(1 / full_luma), splat(0.01F));
      const Floats offset = gain * splat(655.35F) - splat(0.5F);
      for (int c = 0; c < 3; ++c) {
        const Floats colour = hn::MulAdd(gain, hn::ConvertTo(float_tag, pixel[c]), offset);
        pixel[c] = hn::BitCast(
            int_tag, hn::Min(hn::Max(colour, splat(0)), splat(65535)) + splat(integer_base));
      }
    }
    for (int c = 0; c < 3; ++c)
      put<false>(
          hn::BitCast(pixel_tag, (channels[0][c] & low_half) | hn::ShiftLeft<16>(channels[1][c])),
          row.to[c] + x);
  }
}

/// Colours the pixels into a small buffer, and streams that to one plane after another.
HWY_INLINE void stream_coloured_pixels(const ColourRow& row, std::int64_t count) {
  constexpr std::int64_t longest = streamed_burst_lines * cache_line_bytes / sizeof(std::uint16_t);
  const hn::ScalableTag<std::uint16_t> tag;
  alignas(cache_line_bytes) std::array<std::array<std::uint16_t, longest>, 3> pixels;
  for (std::int64_t x = 0; x < count; x += longest) {
    const std::int64_t burst = std::min(longest, count - x);
    ColourRow part = row.from_pixel(x);
    for (int c = 0; c < 3; ++c) part.to[c] = pixels[c].data();
    colour_pixels(part, burst);
    for (int c = 0; c < 3; ++c) {
      for (std::int64_t i = 0; i < burst; i += 2 * float_lanes)
        put<true>(hn::Load(tag, &pixels[c][i]), row.to[c] + x + i);
    }
  }
}

HWY_FLATTEN inline void colour_row(const ConstView& input, const View& output, std::int64_t y,
                                   const float* detail, const RowPair<const float>& coarse,
                                   bool streams) {
  constexpr std::int64_t step = 2 * float_lanes;
  ColourRow row{.detail = detail, .coarse = coarse};
  for (int c = 0; c < 3; ++c) {
    row.from[c] = input.row<std::uint16_t>(y, c);
    row.to[c] = output.row<std::uint16_t>(y, c);
  }
  const std::int64_t whole = input.width / step * step;
  streams ? stream_coloured_pixels(row, whole) : colour_pixels(row, whole);
  if (whole == input.width) return;

  // The last pixels go through a copy, since none outside the views may be touched.
  std::array<std::array<std::uint16_t, step>, 3> pixels;
  ColourRow tail = row.from_pixel(whole);
  for (int c = 0; c < 3; ++c) {
    copy_extended_row(input, whole, y, c, step, pixels[c].data());
    tail.from[c] = tail.to[c] = pixels[c].data();
  }
  colour_pixels(tail, step);
  for (int c = 0; c < 3; ++c) std::copy_n(pixels[c].data(), input.width - whole, row.to[c] + whole);
}

}  // namespace pixbench::HWY_NAMESPACE::laplacian
HWY_AFTER_NAMESPACE();

#endif
