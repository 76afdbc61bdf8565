#pragma once

#include "variants/median/networks/network.h"

namespace pixbench::networks {

/// The networks for a kernel that walks across the lines of its windows, which may be rows or
/// columns. Each line is sorted once, and each odd line is merged once with the next.
struct LineTile {
  Network sort_line;
  Network merge_lines;
  /// Takes the tile's sorted lines and then its merged pairs, of which the first is lines 1 and 2.
  /// Gives the median of each of its neighbouring windows.
  Network finish;

  /// `windows` is a power of two from 2 on, and at most 2 `radius`.
  LineTile(int radius, int windows);

  /// In a long walk.
  [[nodiscard]] double operations_per_pixel() const {
    return sort_line.size() + merge_lines.size() / 2.0 +
           finish.size() / static_cast<double>(finish.outputs.size());
  }
};

}  // namespace pixbench::networks
