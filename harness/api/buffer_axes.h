#pragma once

#include <cstdint>
#include <vector>

namespace pixbench {

/// Says which dimensions of a Halide buffer are x and y. All others together make up the planes.
struct BufferAxes {
  int x = 0;
  int y = 1;
};

/// A buffer is taken to be indexed as (x, y, ...), unless its extents look like (channel, x, y). An
/// extent that is not known is 0.
inline BufferAxes axes_of(const std::vector<std::int64_t>& extents) {
  constexpr std::int64_t most_channels = 4;
  const bool has_channels_first = extents.size() == 3 && extents[0] > 0 &&
                                  extents[0] <= most_channels &&
                                  (extents[2] == 0 || extents[2] > most_channels);
  return has_channels_first ? BufferAxes{1, 2} : BufferAxes{};
}

}  // namespace pixbench
