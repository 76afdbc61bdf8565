#include "imaging.h"

void imaging::crossfade_halved(RowPair from, RowPair to, std::int64_t width, int fade,
                               std::uint8_t* out) {
  for (std::int64_t x = 0; x < width; x += 2) {
    const std::int64_t next = x + 1 < width ? 3 : 0;
    for (std::int64_t i = 3 * x; i < 3 * x + 3; ++i) {
      const auto sum = [&](RowPair rows) {
        return rows.upper[i] + rows.upper[i + next] + rows.lower[i] + rows.lower[i + next];
      };
      *out++ = static_cast<std::uint8_t>((sum(from) * (256 - fade) + sum(to) * fade) / 1024);
    }
  }
}
