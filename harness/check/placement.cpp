#include "harness/check/placement.h"

#include <unistd.h>

#include <system_error>

#include <fmt/format.h>

namespace pixbench {
namespace {

// The unguarded end has marker bytes, so a small overrun there is reported instead of crashing.
constexpr std::int64_t least_marker_bytes = 64;

std::int64_t round_up(std::int64_t value, std::int64_t step) {
  return (value + step - 1) / step * step;
}

}  // namespace

std::int64_t page_bytes() {
  static const std::int64_t bytes = sysconf(_SC_PAGESIZE);
  return bytes;
}

Placement place(const Shape& shape, const Layout& layout, Anchor anchor) {
  const std::int64_t size = pixel_bytes(shape.type);
  Placement placement{shape, shape.width + layout.pad};
  if (layout.pad * size >= page_bytes())
    placement.row_stride = round_up(placement.row_stride, page_bytes() / size);
  placement.plane_stride = placement.row_stride * shape.height;
  if (static_cast<double>(placement.plane_stride) * static_cast<double>(shape.planes * size) >
      0x1p46) {
    throw std::system_error(std::make_error_code(std::errc::not_enough_memory),
                            "laying out an image");
  }
  const std::int64_t span =
      placement.row_begin(shape.height - 1, shape.planes - 1) + shape.width * size;
  const std::int64_t offset = layout.offset * size;
  placement.file_bytes = round_up(span + offset + least_marker_bytes, page_bytes());
  placement.first_byte = anchor == Anchor::start ? offset : placement.file_bytes - span - offset;
  return placement;
}

std::vector<ByteRange> Placement::used_pages() const {
  const std::int64_t row_bytes = shape.width * pixel_bytes(shape.type);
  if ((row_stride - shape.width) * pixel_bytes(shape.type) < page_bytes()) return {{0, file_bytes}};
  std::vector<ByteRange> ranges;
  for (std::int64_t plane = 0; plane < shape.planes; ++plane) {
    for (std::int64_t y = 0; y < shape.height; ++y) {
      const std::int64_t begin = row_begin(y, plane) / page_bytes() * page_bytes();
      const std::int64_t end = round_up(row_begin(y, plane) + row_bytes, page_bytes());
      if (ranges.empty() || begin > ranges.back().end) ranges.push_back({begin, end});
      ranges.back().end = end;
    }
  }
  return ranges;
}

std::string Placement::describe_outside(std::int64_t byte) const {
  const auto bytes = [](std::int64_t count) {
    return fmt::format("{} byte{}", count, count == 1 ? "" : "s");
  };
  if (byte < first_byte) return bytes(first_byte - byte) + " before the first pixel";
  const std::int64_t stride_bytes = row_stride * pixel_bytes(shape.type);
  const std::int64_t last_row = shape.height * shape.planes - 1;
  const std::int64_t row = std::min((byte - first_byte) / stride_bytes, last_row);
  const std::int64_t along = byte - first_byte - row * stride_bytes;
  const std::int64_t past = along - shape.width * pixel_bytes(shape.type) + 1;
  const auto row_name = [&](std::int64_t index) {
    return shape.planes == 1
               ? fmt::format("row {}", index)
               : fmt::format("row {} of plane {}", index % shape.height, index / shape.height);
  };
  if (past <= 0) return "in " + row_name(row);
  if (row == last_row) return bytes(past) + " past the last pixel";
  if (stride_bytes - along < past)
    return fmt::format("{} before {}", bytes(stride_bytes - along), row_name(row + 1));
  return fmt::format("{} past the end of {}", bytes(past), row_name(row));
}

}  // namespace pixbench
