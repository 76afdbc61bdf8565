#pragma once

// Finds which of a TIFF's images are the picture, and checks that none of them is cut off.

#include <string>
#include <string_view>
#include <vector>

#include "datasets/formats/tiff_file.h"

namespace pixbench {

struct TiffContents {
  /// The offsets of the picture's directories, in order.
  std::vector<std::uint64_t> pages;
  /// If this is above 1, there is one page, and this many slices start where its pixels start.
  std::int64_t contiguous_slices = 1;
  /// Says what else the file holds.
  std::vector<std::string> omissions;
};

/// `bytes` is the whole file. The current directory must be the first, and is changed.
TiffContents survey_tiff(TiffFile& tiff, std::string_view bytes);

/// Makes the directory at `offset` the current one.
void open_directory(TiffFile& tiff, std::uint64_t offset);

}  // namespace pixbench
