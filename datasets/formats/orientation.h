#pragma once

// An orientation is the value of the TIFF and Exif tag, from 1 to 8. Upright is 1.

#include <string_view>

#include "datasets/image.h"

namespace pixbench {

/// `exif` starts with its TIFF header. Returns 1 if it gives no valid orientation.
int exif_orientation(std::string_view exif);

Shape upright_shape(Shape stored, int orientation);

Image turned_upright(const ConstView& stored, int orientation);

}  // namespace pixbench
