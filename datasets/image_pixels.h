#pragma once

#include <cstdint>
#include <string>

#include "datasets/image_file.h"

namespace pixbench {

/// Fills `band` with the rows from `first_row` of the file, cropped or mirrored out to its size.
/// One plane made of RGB is its luma; further planes repeat the file's.
void fill_from_image(const ImageFile& file, const View& band, std::int64_t first_row);

/// What reading and `fill_from_image` do to the file's samples to give `shape`, or empty if
/// nothing.
std::string describe_conversion(const ImageFile& file, const Shape& shape);

}  // namespace pixbench
