#pragma once

// Finds which of a TIFF's images are the picture, and checks that none of them is cut off.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pixbench {

struct TiffContents {
  /// The offsets of the picture's directories, in order.
  std::vector<std::uint64_t> pages;
  /// If this is above 1, there is one page, and this many slices start where its pixels start.
  std::int64_t contiguous_slices = 1;
  /// Says what else the file holds.
  std::vector<std::string> omissions;
};

TiffContents survey_tiff(std::string_view bytes);

}  // namespace pixbench
