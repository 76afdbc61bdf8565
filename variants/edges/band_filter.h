// The tuned edges kernel. It filters any range of rows, and the ghost rows above and below may be
// in separate buffers.
#pragma once

#include "suites/edges.h"
#include "variants/highway_support.h"

namespace pixbench {

/// A band of the input, and the rows that lie just above and below it.
struct BandWithGhosts {
  ConstView above, own, below;
  /// The image row at which `own` starts.
  std::int64_t first_row = 0;
  std::int64_t image_height = 0;

  /// Returns row `y` of the image, with `y` clamped to the image.
  [[nodiscard]] ConstView row(std::int64_t y) const {
    y = std::clamp<std::int64_t>(y, 0, image_height - 1) - first_row;
    if (y < 0) return above.band(y + above.height, 1);
    return y < own.height ? own.band(y, 1) : below.band(y - own.height, 1);
  }
};

/// Writes the image rows [begin, end) into `output`, which covers the same rows as `input.own`. It
/// reads at most `edges_reach` rows beyond that range, and the result does not depend on how the
/// image is split into ranges. The calling thread calls `meanwhile` periodically.
using BandFilter =
    std::function<void(const BandWithGhosts& input, const View& output, std::int64_t begin,
                       std::int64_t end, const std::function<void()>& meanwhile)>;

BandFilter make_band_filter(std::int64_t image_width, Context& context);

}  // namespace pixbench
