// A variant's view of an image is planar or interleaved. Positions are always those of the planar
// image.

#pragma once

#include <cstddef>
#include <cstdint>

#include <pixbench/plan.h>
#include <pixbench/view.h>

namespace pixbench {

enum class Arrangement {
  planar,
  /// Channels alternate within a row, as in RGBRGB. See `Variant::interleaved`.
  interleaved,
};

struct Position {
  std::int64_t x = 0;
  std::int64_t y = 0;
  std::int64_t plane = 0;
};

/// Consecutive bytes of one of a case's inputs or outputs.
struct Piece {
  std::size_t image = 0;
  /// This counts bytes from the view's first pixel.
  std::int64_t offset = 0;
  std::int64_t bytes = 0;
};

/// Returns the shape of the view that an interleaved variant gets for the port.
inline Shape interleaved_shape(const Plan& plan, const Port& port) {
  const Shape& shape = port.shape;
  return plan.options_of(port).planar ? shape
                                      : Shape{shape.type, shape.width * shape.planes, shape.height};
}

/// Returns the bytes from the view's first pixel to a pixel of an image that has `planes` planes.
inline std::int64_t pixel_offset(const ConstView& view, std::int64_t planes, const Position& at) {
  const std::int64_t within_row =
      view.planes == planes ? at.plane * view.plane_stride + at.x : at.x * planes + at.plane;
  return (at.y * view.row_stride + within_row) * pixel_bytes(view.type);
}

/// Copies between two views of the same image, of which one may be interleaved.
void copy_pixels(const ConstView& from, const View& to);

}  // namespace pixbench
