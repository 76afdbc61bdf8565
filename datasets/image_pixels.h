#pragma once

#include <cstdint>
#include <string>

#include "datasets/image_file.h"

namespace pixbench {

/// Fills `band` with the file's rows from `first_row` on, cropped or extended by mirroring to fit.
/// A one-plane band gets the luma of an RGB file. If the band has more planes than the file, the
/// file's planes repeat.
void fill_from_image(const ImageFile& file, const View& band, std::int64_t first_row);

/// Describes how decoding and `fill_from_image` change the file's samples to produce `shape`.
/// Returns an empty string if they change nothing.
std::string describe_conversion(const ImageFile& file, const Shape& shape);

}  // namespace pixbench
