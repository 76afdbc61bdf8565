#pragma once

// Describes one directory of a TIFF.

#include "datasets/formats/samples.h"
#include "datasets/formats/tiff_file.h"

namespace pixbench {

struct TiffPage {
  std::int64_t width = 0;
  std::int64_t height = 0;
  SampleFormat format;
  /// The file holds YCbCr, and `format` describes the RGB that is made of it.
  bool is_ycbcr = false;
};

/// Throws unless the colour model, the samples and the compression are all known.
TiffPage understood_page(const TiffFile& tiff);

/// The grid of strips or tiles. A strip is a tile as wide as the image.
struct TiffBlocks {
  explicit TiffBlocks(const TiffFile& tiff);

  bool is_tiled;
  /// Each channel has its own blocks.
  bool is_planar;
  std::int64_t width;
  std::int64_t height;
  std::int64_t row_bytes;
  std::int64_t count;
};

}  // namespace pixbench
