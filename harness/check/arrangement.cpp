#include "harness/check/arrangement.h"

#include <algorithm>
#include <cstring>

namespace pixbench {

void copy_pixels(const ConstView& from, const View& to) {
  const std::int64_t planes = std::max(from.planes, to.planes);
  const std::int64_t width = std::min(from.width, to.width);
  for (std::int64_t plane = 0; plane < planes; ++plane) {
    for (std::int64_t y = 0; y < from.height; ++y) {
      if (from.planes == to.planes) {
        std::memcpy(to.raw_row(y, plane), from.raw_row(y, plane), from.row_bytes());
        continue;
      }
      with_any_pixel_type(from.type, [&]<class T>(T) {
        if (from.planes == 1) {
          const T* side_by_side = from.row<T>(y) + plane;
          T* row = to.row<T>(y, plane);
          for (std::int64_t x = 0; x < width; ++x) row[x] = side_by_side[x * planes];
        } else {
          const T* row = from.row<T>(y, plane);
          T* side_by_side = to.row<T>(y) + plane;
          for (std::int64_t x = 0; x < width; ++x) side_by_side[x * planes] = row[x];
        }
      });
    }
  }
}

}  // namespace pixbench
