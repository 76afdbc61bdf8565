// The tuned kernel, for any rows of an image that need not be in one place.
#pragma once

#include "suites/edges.h"
#include "variants/highway_support.h"

namespace pixbench {

/// A band of the input, and the rows that lie just above and below it.
struct BandWithGhosts {
  ConstView above, own, below;
  /// That of `own` in the image.
  std::int64_t first_row = 0;
  std::int64_t image_height = 0;

  /// Row `y` of the image, or outside it the nearest.
  [[nodiscard]] ConstView row(std::int64_t y) const {
    y = std::clamp<std::int64_t>(y, 0, image_height - 1) - first_row;
    if (y < 0) return above.band(y + above.height, 1);
    return y < own.height ? own.band(y, 1) : below.band(y - own.height, 1);
  }
};

/// Writes the image's rows from `begin` to `end` into `output`, which has the rows of `input.own`.
/// It reads at most `edges_reach` rows further, and a pixel does not depend on where the rows are
/// cut. Now and then the calling thread runs `meanwhile`.
using BandFilter =
    std::function<void(const BandWithGhosts& input, const View& output, std::int64_t begin,
                       std::int64_t end, const std::function<void()>& meanwhile)>;

BandFilter make_band_filter(std::int64_t image_width, Context& context);

}  // namespace pixbench
