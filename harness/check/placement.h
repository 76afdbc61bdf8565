#pragma once

#include <cstdint>
#include <vector>

#include <pixbench/sweep.h>
#include <pixbench/view.h>

namespace pixbench {

/// Which end of an image touches a guard page. The other end has marker bytes.
enum class Anchor { start, end };

struct ByteRange {
  std::int64_t begin = 0;
  std::int64_t end = 0;
};

/// Where an image's pixels lie in its file.
struct Placement {
  Shape shape;
  std::int64_t row_stride = 0;
  std::int64_t plane_stride = 0;
  std::int64_t first_byte = 0;
  std::int64_t file_bytes = 0;

  [[nodiscard]] std::int64_t row_begin(std::int64_t y, std::int64_t plane) const {
    return first_byte + (plane * plane_stride + y * row_stride) * pixel_bytes(shape.type);
  }

  /// Returns the page ranges that hold pixels or markers. Every other page of the file is a guard.
  [[nodiscard]] std::vector<ByteRange> used_pages() const;

  /// Describes where a byte outside the pixels lies, such as "3 bytes past the end of row 7".
  [[nodiscard]] std::string describe_outside(std::int64_t byte) const;
};

std::int64_t page_bytes();

/// A pad of a page or more rounds the stride up to whole pages, so that every row has its guard.
/// Throws `std::system_error` if the image would not fit the address space.
Placement place(const Shape& shape, const Layout& layout, Anchor anchor);

}  // namespace pixbench
