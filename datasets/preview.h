#pragma once

#include "datasets/image.h"

namespace pixbench {

/// An image with one row of u32 per plane is treated as a table of counts, not a picture.
constexpr bool holds_counts(const Shape& shape) {
  return shape.type == PixelType::u32 && shape.height == 1;
}

/// Returns a small u8 picture, grey or RGB. Signed pixels are drawn with zero as mid-grey, and
/// counts are drawn as bars.
Image preview(const ConstView& pixels);

}  // namespace pixbench
