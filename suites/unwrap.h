#pragma once

#include <algorithm>
#include <cstdint>

#include <pixbench/suite.h>

namespace pixbench {

struct UnwrapParams {
  int window_x = 8, window_y = 8;
  int stride_x = 8, stride_y = 8;
  int pad_x = 0, pad_y = 0;
  /// With 1, each window is a column of the output instead of a row.
  int transposed = 0;

  [[nodiscard]] constexpr std::int64_t windows_across(std::int64_t width) const {
    return 1 + std::max<std::int64_t>(0, width + pad_x + pad_x - window_x) / stride_x;
  }
  [[nodiscard]] constexpr std::int64_t windows_down(std::int64_t height) const {
    return 1 + std::max<std::int64_t>(0, height + pad_y + pad_y - window_y) / stride_y;
  }
};

const Suite<UnwrapParams>& unwrap_suite();

}  // namespace pixbench
