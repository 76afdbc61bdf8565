#include "datasets/input_hash.h"

#include <xxhash.h>

namespace pixbench {

std::uint64_t hash_band(const ConstView& band, std::int64_t first_row) {
  std::uint64_t sum = 0;
  for (std::int64_t plane = 0; plane < band.planes; ++plane) {
    for (std::int64_t y = 0; y < band.height; ++y) {
      sum += XXH3_64bits_withSeed(band.raw_row(y, plane), band.row_bytes(),
                                  (plane << 32) + first_row + y);
    }
  }
  return sum;
}

}  // namespace pixbench
