#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include <pixbench/pixel_type.h>

namespace pixbench {

struct Shape {
  PixelType type = PixelType::u8;
  std::int64_t width = 0;
  std::int64_t height = 0;
  std::int64_t planes = 1;

  [[nodiscard]] constexpr std::int64_t pixels() const { return width * height * planes; }
  [[nodiscard]] constexpr std::int64_t bytes() const { return pixels() * pixel_bytes(type); }
  [[nodiscard]] constexpr Shape as(PixelType other) const { return {other, width, height, planes}; }
  friend constexpr bool operator==(const Shape&, const Shape&) = default;
};

/// A non-owning view of planar pixels. Strides count pixels, not bytes. Do not touch the bytes
/// between rows: they are not part of the view, and may not even be mapped.
template <class Void>
struct BasicView {
  template <class T>
  using Pixel = std::conditional_t<std::is_const_v<Void>, const T, T>;

  Void* data = nullptr;
  PixelType type = PixelType::u8;
  std::int64_t width = 0;
  std::int64_t height = 0;
  std::int64_t planes = 1;
  std::int64_t row_stride = 0;
  std::int64_t plane_stride = 0;

  static BasicView dense(Void* data, const Shape& shape) {
    return {data,
            shape.type,
            shape.width,
            shape.height,
            shape.planes,
            shape.width,
            shape.width * shape.height};
  }

  // NOLINTNEXTLINE(google-explicit-constructor): as harmless as T* to const T*.
  operator BasicView<const void>() const requires(!std::is_const_v<Void>) {
    return {data, type, width, height, planes, row_stride, plane_stride};
  }

  [[nodiscard]] Shape shape() const { return {type, width, height, planes}; }
  [[nodiscard]] std::int64_t row_bytes() const { return width * pixel_bytes(type); }

  template <class T>
  [[nodiscard]] Pixel<T>* row(std::int64_t y, std::int64_t plane = 0) const {
    return static_cast<Pixel<T>*>(data) + plane * plane_stride + y * row_stride;
  }

  [[nodiscard]] Pixel<std::byte>* raw_row(std::int64_t y, std::int64_t plane = 0) const {
    return static_cast<Pixel<std::byte>*>(data) +
           (plane * plane_stride + y * row_stride) * pixel_bytes(type);
  }

  template <class T>
  [[nodiscard]] Pixel<T>& at(std::int64_t x, std::int64_t y, std::int64_t plane = 0) const {
    return row<T>(y, plane)[x];
  }

  /// Returns the pixel at (x, y), with both coordinates clamped to the image.
  template <class T>
  [[nodiscard]] T nearest(std::int64_t x, std::int64_t y, std::int64_t plane = 0) const {
    return at<T>(std::clamp<std::int64_t>(x, 0, width - 1),
                 std::clamp<std::int64_t>(y, 0, height - 1), plane);
  }

  /// Returns a view of `count` rows starting at row `first`, in every plane.
  [[nodiscard]] BasicView band(std::int64_t first, std::int64_t count) const {
    return {raw_row(first), type, width, count, planes, row_stride, plane_stride};
  }
};

using View = BasicView<void>;
using ConstView = BasicView<const void>;

/// The views are in the order in which the suite's `Plan` lists them.
using Inputs = std::span<const ConstView>;
using Outputs = std::span<const View>;

}  // namespace pixbench
