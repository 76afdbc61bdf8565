#pragma once

#include "variants/median/networks/network.h"

namespace pixbench::networks {

/// The networks for a kernel that slides its windows one line at a time, where a line is a row or a
/// column of a window. Each line is sorted once, and each odd line is merged once with the next.
struct LineTile {
  Network sort_line;
  Network merge_lines;
  /// Its inputs are the tile's sorted lines, followed by the merged pairs, starting with the pair
  /// of lines 1 and 2. Its outputs are the medians of the tile's windows.
  Network finish;

  /// `windows` must be a power of two from 2 to `2 * radius`.
  LineTile(int radius, int windows);

  /// This is the steady-state cost, which ignores the first lines of a band.
  [[nodiscard]] double operations_per_pixel() const {
    return sort_line.size() + merge_lines.size() / 2.0 +
           finish.size() / static_cast<double>(finish.outputs.size());
  }
};

}  // namespace pixbench::networks
