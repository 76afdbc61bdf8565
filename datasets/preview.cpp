#include "datasets/preview.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace pixbench {
namespace {

using std::int64_t;

constexpr int64_t longest_preview_side = 320;

/// Scales a pixel so that white is 1. NaNs and infinities are drawn black.
template <class T>
double brightness(T pixel) {
  if constexpr (std::is_same_v<T, Complex64>) {
    return brightness(pixel.real());
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<double>(pixel) / std::numeric_limits<T>::max();
  } else {
    return std::isfinite(static_cast<double>(pixel)) ? static_cast<double>(pixel) : 0;
  }
}

double box_mean(const ConstView& pixels, int64_t left, int64_t top, int64_t plane, int64_t side) {
  const int64_t right = std::min(pixels.width, left + side);
  const int64_t bottom = std::min(pixels.height, top + side);
  double sum = 0;
  with_any_pixel_type(pixels.type, [&]<class T>(T) {
    for (int64_t y = top; y < bottom; ++y) {
      for (int64_t x = left; x < right; ++x) sum += brightness(pixels.at<T>(x, y, plane));
    }
  });
  return sum / static_cast<double>((right - left) * (bottom - top));
}

Image shrunk(const ConstView& pixels) {
  const int64_t box = (std::max(pixels.width, pixels.height) - 1) / longest_preview_side + 1;
  Image picture({PixelType::u8, (pixels.width - 1) / box + 1, (pixels.height - 1) / box + 1,
                 pixels.planes == 3 ? 3 : 1});
  const View out = picture.view();
  std::vector<double> means;
  for (int64_t plane = 0; plane < out.planes; ++plane) {
    for (int64_t y = 0; y < out.height; ++y) {
      for (int64_t x = 0; x < out.width; ++x)
        means.push_back(box_mean(pixels, x * box, y * box, plane, box));
    }
  }
  const auto [least, greatest] = std::minmax_element(means.begin(), means.end());
  const bool is_signed = *least < 0;
  // Most gradients are far below their peak, so the peak is allowed to clip.
  const double white = is_signed ? std::max(-*least, *greatest) * 0.8 : std::max(1.0, *greatest);
  std::transform(means.begin(), means.end(), out.row<std::uint8_t>(0), [&](double mean) {
    return static_cast<std::uint8_t>(
        std::lround(255 * std::clamp(mean / white + (is_signed ? 0.5 : 0), 0.0, 1.0)));
  });
  return picture;
}

Image bars(const ConstView& counts) {
  Image picture({PixelType::u8, 256, 144, counts.planes == 3 ? 3 : 1});
  const View out = picture.view();
  for (int64_t plane = 0; plane < out.planes; ++plane) {
    const auto* row = counts.row<std::uint32_t>(0, plane);
    const int64_t peak = std::max(1U, *std::max_element(row, row + counts.width));
    for (int64_t x = 0; x < out.width; ++x) {
      const int64_t first = x * counts.width / out.width;
      const int64_t end = std::max(first + 1, (x + 1) * counts.width / out.width);
      const int64_t tall = *std::max_element(row + first, row + end) * out.height / peak;
      for (int64_t y = 0; y < out.height; ++y)
        out.at<std::uint8_t>(x, y, plane) = out.height - y <= tall ? 215 : 45;
    }
  }
  return picture;
}

}  // namespace

Image preview(const ConstView& pixels) {
  return holds_counts(pixels.shape()) ? bars(pixels) : shrunk(pixels);
}

}  // namespace pixbench
