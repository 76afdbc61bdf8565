#pragma once

#include <cstdlib>
#include <memory>
#include <new>

#include <pixbench/view.h>

namespace pixbench {

/// Pixels in this process's own memory, without padding. They start as zeros.
class Image {
 public:
  Image() = default;
  // `calloc` leaves pages untouched, so a file that claims a huge size and holds no pixels is
  // refused without filling the memory first.
  explicit Image(const Shape& shape) : shape_(shape), bytes_(std::calloc(shape.bytes() + 1, 1)) {
    if (!bytes_) throw std::bad_alloc();
  }

  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] View view() { return View::dense(bytes_.get(), shape_); }
  [[nodiscard]] ConstView view() const { return ConstView::dense(bytes_.get(), shape_); }

 private:
  struct Free {
    void operator()(void* bytes) const { std::free(bytes); }
  };

  Shape shape_;
  std::unique_ptr<void, Free> bytes_;
};

}  // namespace pixbench
