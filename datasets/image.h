#pragma once

#include <cstddef>
#include <vector>

#include <pixbench/view.h>

namespace pixbench {

/// Pixels in this process's own memory, without padding.
class Image {
 public:
  Image() = default;
  explicit Image(const Shape& shape) : shape_(shape), bytes_(shape.bytes()) {}

  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] View view() { return View::dense(bytes_.data(), shape_); }
  [[nodiscard]] ConstView view() const { return ConstView::dense(bytes_.data(), shape_); }

 private:
  Shape shape_;
  std::vector<std::byte> bytes_;
};

}  // namespace pixbench
