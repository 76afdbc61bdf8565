#pragma once

// The TIFF files that libvips does not read, and what it does not tell of the others.

#include <optional>
#include <string>

#include "datasets/codecs.h"

namespace pixbench {

struct TiffSamples {
  int bits = 0;
  bool is_float = false;
  bool is_palette = false;
  bool white_is_zero = false;

  /// As cameras write them: 10, 12 or 14 bits, with no gaps between.
  [[nodiscard]] bool is_packed() const { return bits > 8 && bits < 16; }
};

/// Of the first page. Throws `InputError`.
TiffSamples tiff_samples(const std::string& path);

/// Each value is kept as it is. Throws `InputError`.
Codecs::Decoded read_packed_tiff(const std::string& path, std::int64_t room_bytes);

}  // namespace pixbench
