#pragma once

#include <algorithm>
#include <cstdint>
#include <mutex>

#include "variants/peer_support.h"

namespace pixbench {

/// Calls `count(band, thread)` for each band, which returns that band's counts, and adds them up.
template <class Count>
void add_counts_of_bands(const PeerBands& bands, const View& counts, Context& context,
                         const Count& count) {
  for (std::int64_t plane = 0; plane < counts.planes; ++plane)
    std::fill_n(counts.row<std::uint32_t>(0, plane), counts.width, 0);
  std::mutex adding;
  bands.each(context, [&](const PeerBand& band, int thread) {
    const auto* own = count(band, thread);
    auto* sums = counts.row<std::uint32_t>(0, band.plane);
    const std::scoped_lock lock(adding);
    for (std::int64_t bin = 0; bin < counts.width; ++bin)
      sums[bin] += static_cast<std::uint32_t>(own[bin]);
  });
}

}  // namespace pixbench
