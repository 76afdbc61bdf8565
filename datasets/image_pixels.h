#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <pixbench/suite.h>

#include "datasets/image.h"

namespace pixbench {

/// A user's image, decoded.
struct ImageFile {
  std::string path;
  Image image;
  /// The value of white, for integer pixels.
  int full_scale = 0;
  bool rgb = false;
  /// The least that an algorithm must be defined for, to take these pixels.
  Domain content = Domain::finite;
};

/// `bits` says how many bits of a 16-bit file are in use.
ImageFile load_image_file(const std::string& path, std::optional<int> bits = std::nullopt);

/// Fills `band` with the rows from `first_row` of the file, cropped or mirrored out to its size.
/// One plane made of RGB is its luma; further planes repeat the file's.
void fill_from_image(const ImageFile& file, const View& band, std::int64_t first_row);

/// What `fill_from_image` does to the file's pixels to give `shape`, or empty if nothing.
std::string describe_conversion(const ImageFile& file, const Shape& shape);

}  // namespace pixbench
