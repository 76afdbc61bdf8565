#pragma once

#include <array>
#include <cstdint>

#include <pixbench/view.h>

#include "datasets/formats/tiff_file.h"

namespace pixbench {

/// The subsampling, coefficients and levels of a directory that has 8-bit YCbCr.
class TiffYCbCr {
 public:
  explicit TiffYCbCr(const TiffFile& tiff);

  [[nodiscard]] bool is_subsampled() const { return across_ * down_ > 1; }

  /// Copies a subsampled strip or tile to three planes, and repeats each chroma over its pixels.
  void unpack(const std::uint8_t* block, std::int64_t block_width, const View& out) const;

  void convert_to_rgb(const View& planes) const;

 private:
  std::uint16_t across_ = 1;
  std::uint16_t down_ = 1;
  std::array<float, 3> coefficients_{};
  std::array<float, 6> levels_{};
};

}  // namespace pixbench
