#pragma once

// Reads the packed TIFF files that libvips cannot, and the sample format that libvips does not
// report for other TIFF files.

#include <optional>
#include <string>

#include "datasets/codecs.h"

namespace pixbench {

struct TiffSamples {
  int bits = 0;
  bool is_float = false;
  bool is_palette = false;
  bool white_is_zero = false;

  /// True for the 10, 12 or 14-bit samples that cameras write, with no padding between them.
  [[nodiscard]] bool is_packed() const { return bits > 8 && bits < 16; }
};

/// Returns the sample format of the first page. Throws `InputError` on failure.
TiffSamples tiff_samples(const std::string& path);

/// Unpacks the samples to u16 without rescaling them. Throws `InputError` on failure.
Codecs::Decoded read_packed_tiff(const std::string& path, std::int64_t room_bytes);

}  // namespace pixbench
