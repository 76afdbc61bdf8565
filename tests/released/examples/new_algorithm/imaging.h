#pragma once

#include <cstdint>

namespace imaging {

/// Two neighbouring rows of RGBRGB... pixels.
struct RowPair {
  const std::uint8_t* upper;
  const std::uint8_t* lower;
};

/// Writes (`width` + 1) / 2 pixels. `fade` is the share of `to`, in 256ths.
void crossfade_halved(RowPair from, RowPair to, std::int64_t width, int fade, std::uint8_t* out);

}  // namespace imaging
