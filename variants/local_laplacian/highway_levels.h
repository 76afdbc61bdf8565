#pragma once

#include <array>

#include "suites/local_laplacian.h"
#include "variants/highway_support.h"

namespace pixbench {

/// A pyramid level that is stored for the whole image, starting at (origin, origin). Rows are
/// aligned to cache lines, and padded so that the last vectors can overrun.
class StoredLevel {
 public:
  StoredLevel(std::int64_t origin, std::int64_t width, std::int64_t height, std::int64_t planes)
      : origin_(origin),
        shape_{PixelType::f32, width, height, planes},
        pitch_(round_up(width, 16) + 48),
        values_(pitch_ * height * planes) {}

  [[nodiscard]] std::int64_t origin() const { return origin_; }
  [[nodiscard]] std::int64_t bytes() const { return bytes_of(values_); }
  [[nodiscard]] float* at(std::int64_t x, std::int64_t y, std::int64_t plane = 0) {
    return &values_[(plane * shape_.height + y - origin_) * pitch_ + x - origin_];
  }
  /// Pixel (0, 0) of the view is (origin, origin) of the level.
  [[nodiscard]] ConstView view() const {
    return {values_.data(), shape_.type, shape_.width,          shape_.height,
            shape_.planes,  pitch_,      pitch_ * shape_.height};
  }

 private:
  std::int64_t origin_;
  Shape shape_;
  std::int64_t pitch_;
  AlignedVector<float> values_;
};

/// A ring buffer of a block's last four rows in one Gaussian level. Plane 0 is the intensity,
/// scaled to [0, levels - 1]. Plane 1 + k is the remapping term for intensity level k.
class Ring {
 public:
  Ring(std::int64_t width, std::int64_t planes)
      : pitch_(round_up(width, 16) + 48), planes_(planes), values_(4 * planes * pitch_) {}

  [[nodiscard]] std::int64_t pitch() const { return pitch_; }
  [[nodiscard]] std::int64_t bytes() const { return bytes_of(values_); }
  [[nodiscard]] float* row(std::int64_t y, std::int64_t plane = 0) {
    return &values_[(y % 4 * planes_ + plane) * pitch_];
  }

 private:
  std::int64_t pitch_;
  std::int64_t planes_;
  AlignedVector<float> values_;
};

/// Two rows, one above the other.
template <class T>
using RowPair = std::array<T*, 2>;

}  // namespace pixbench
