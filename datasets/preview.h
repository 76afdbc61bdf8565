#pragma once

#include "datasets/image.h"

namespace pixbench {

/// One row of u32 for each plane is a table of counts, not a picture.
constexpr bool holds_counts(const Shape& shape) {
  return shape.type == PixelType::u32 && shape.height == 1;
}

/// A small u8 picture, grey or RGB. Signed pixels are drawn round mid-grey, and counts as bars.
Image preview(const ConstView& pixels);

}  // namespace pixbench
