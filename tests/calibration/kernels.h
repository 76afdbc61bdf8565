#pragma once

// These row kernels stress different parts of a core, so each is sensitive to a different side
// effect of a build: memory, store forwarding, branch prediction or the alignment of scratch rows.

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include <pixbench/view.h>

namespace pixbench::calibration {

using Pixel = std::uint8_t;
using std::int64_t;

/// Scratch memory has only the heap's default alignment, as it would in a user's code.
struct Scratch {
  explicit Scratch(int64_t width) : words(width), reals(width), counts(256) {}

  std::vector<std::uint16_t> words;
  std::vector<float> reals;
  std::vector<std::uint32_t> counts;
};

using RowKernel = void(const ConstView& image, int64_t y, Pixel* __restrict out, Scratch& scratch);

inline const Pixel* clamped_row(const ConstView& image, int64_t y) {
  return image.row<Pixel>(std::clamp<int64_t>(y, 0, image.height - 1));
}

inline void invert(const ConstView& image, int64_t y, Pixel* __restrict out, Scratch& /*scratch*/) {
  const Pixel* in = image.row<Pixel>(y);
  std::transform(in, in + image.width, out, [](Pixel value) { return ~value; });
}

inline void blur(const ConstView& image, int64_t y, Pixel* __restrict out, Scratch& scratch) {
  const Pixel* above = clamped_row(image, y - 1);
  const Pixel* middle = clamped_row(image, y);
  const Pixel* below = clamped_row(image, y + 1);
  std::uint16_t* __restrict sums = scratch.words.data();
  const int64_t width = image.width;
  for (int64_t x = 0; x < width; ++x) sums[x] = above[x] + 2 * middle[x] + below[x];
  for (int64_t x = 1; x + 1 < width; ++x)
    out[x] = static_cast<std::uint16_t>(sums[x - 1] + 2 * sums[x] + sums[x + 1]) / 16;
  out[0] = out[width - 1] = 0;
}

inline void look_up(const ConstView& image, int64_t y, Pixel* __restrict out,
                    Scratch& /*scratch*/) {
  static constexpr std::array<Pixel, 256> squares = [] {
    std::array<Pixel, 256> table{};
    for (int value = 0; value < 256; ++value) table[value] = value * value / 255;
    return table;
  }();
  const Pixel* in = image.row<Pixel>(y);
  std::transform(in, in + image.width, out, [](Pixel value) { return squares[value]; });
}

inline void middle_of_middles(const ConstView& image, int64_t y, Pixel* __restrict out,
                              Scratch& /*scratch*/) {
  const auto middle_of = [](Pixel a, Pixel b, Pixel c) -> Pixel {
    return std::max(std::min(a, b), std::min(std::max(a, b), c));
  };
  const Pixel* above = clamped_row(image, y - 1);
  const Pixel* middle = clamped_row(image, y);
  const Pixel* below = clamped_row(image, y + 1);
  const auto column = [&](int64_t x) { return middle_of(above[x], middle[x], below[x]); };
  const int64_t width = image.width;
  for (int64_t x = 1; x + 1 < width; ++x)
    out[x] = middle_of(column(x - 1), column(x), column(x + 1));
  out[0] = out[width - 1] = 0;
}

inline void shear(const ConstView& image, int64_t y, Pixel* __restrict out, Scratch& /*scratch*/) {
  for (int64_t x = 0; x < image.width; ++x) out[x] = clamped_row(image, y + x % 32)[x];
}

inline void tone_curve(const ConstView& image, int64_t y, Pixel* __restrict out, Scratch& scratch) {
  const Pixel* in = image.row<Pixel>(y);
  float* __restrict values = scratch.reals.data();
  const int64_t width = image.width;
  for (int64_t x = 0; x < width; ++x) values[x] = static_cast<float>(in[x]) * (1.0F / 255);
  for (int64_t x = 0; x < width; ++x) values[x] = values[x] * values[x] * (3 - 2 * values[x]);
  for (int64_t x = 0; x < width; ++x) out[x] = static_cast<Pixel>(values[x] * 254);
}

inline void rise_length(const ConstView& image, int64_t y, Pixel* __restrict out,
                        Scratch& /*scratch*/) {
  const Pixel* in = image.row<Pixel>(y);
  for (int64_t x = 0; x < image.width; ++x) {
    int64_t end = x + 1;
    while (end < image.width && in[end] > in[end - 1]) ++end;
    out[x] = static_cast<Pixel>(end - x);
  }
}

inline void count_in_row(const ConstView& image, int64_t y, Pixel* __restrict out,
                         Scratch& scratch) {
  const Pixel* in = image.row<Pixel>(y);
  std::uint32_t* counts = scratch.counts.data();
  const int64_t width = image.width;
  std::fill_n(counts, 256, 0);
  for (int64_t x = 0; x < width; ++x) ++counts[in[x]];
  for (int64_t x = 0; x < width; ++x) out[x] = static_cast<Pixel>(counts[in[x]]);
}

}  // namespace pixbench::calibration
