#include "datasets/scene.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace pixbench {
namespace {

using std::int64_t;

/// Each octave is a grid of square cells, some of which hold a disc. Small discs lie on top.
struct Octave {
  int cell_bits;
  int discs_per_256_cells;
};
constexpr std::array<Octave, 8> octaves{
    {{9, 256}, {8, 200}, {7, 90}, {6, 50}, {5, 28}, {4, 16}, {3, 10}, {2, 6}}};

/// The result is the same on every machine, because IEEE square roots are correctly rounded and `n`
/// is far below 2^52.
int64_t whole_root(int64_t n) { return static_cast<int64_t>(std::sqrt(static_cast<double>(n))); }

int64_t byte_of(std::uint64_t bits, int index) {
  return static_cast<int64_t>(bits >> (8 * index) & 255);
}

void draw_disc(std::uint64_t bits, int64_t cell, int64_t cell_x, int64_t dy_from_cell,
               int64_t plane, std::span<Level> row) {
  const int64_t centre = cell_x + byte_of(bits, 1) * cell / 256;
  const int64_t dy = dy_from_cell - byte_of(bits, 2) * cell / 256;
  const int64_t radius = (90 + byte_of(bits, 3) * 165 / 255) * cell / 256;
  if (std::abs(dy) > radius) return;

  // Planes share a brightness and differ by a tint, as colour channels do.
  const int64_t tint = byte_of(random_at(bits, plane), 0) - 128;
  const int64_t level = (24 + byte_of(bits, 4) * 3 / 4) * (512 + tint) * 128;
  const int64_t slope_x = (byte_of(bits, 5) - 128) * 12288 / radius;
  const int64_t slope_y = (byte_of(bits, 6) - 128) * 12288 / radius;
  const int64_t half = whole_root(radius * radius - dy * dy);
  const int64_t end = std::min<int64_t>(std::ssize(row), centre + half + 1);
  for (int64_t x = std::max<int64_t>(0, centre - half); x < end; ++x) {
    row[x] = static_cast<Level>(level + slope_x * (x - centre) + slope_y * dy);
  }
}

void add_sensor_noise(std::uint64_t key, std::span<Level> row) {
  for (int64_t x = 0; x < std::ssize(row); ++x) {
    const std::uint64_t bits = random_at(key, x);
    // A sum of four uniform numbers is close to normal. Bright pixels get more, like shot noise.
    int64_t noise = -2L * 65535;
    for (int part = 0; part < 4; ++part) noise += static_cast<int64_t>(bits >> (16 * part) & 65535);
    const int64_t gain = 400 + (std::max(0, row[x]) >> 14);
    row[x] = static_cast<Level>(std::clamp<int64_t>(row[x] + noise * gain / 256, 0, top_level));
  }
}

}  // namespace

void draw_scene_row(std::uint64_t seed, int64_t y, int64_t plane, std::span<Level> row) {
  std::fill(row.begin(), row.end(), top_level / 3);
  for (const auto& [cell_bits, density] : octaves) {
    const int64_t cell = int64_t{1} << cell_bits;
    // No radius exceeds a cell, so only the neighbouring cells reach this row.
    for (int64_t j = y / cell - 1; j <= y / cell + 1; ++j) {
      const std::uint64_t key = random_at(random_at(seed, cell_bits), j);
      for (int64_t i = -1; i <= std::ssize(row) / cell + 1; ++i) {
        const std::uint64_t bits = random_at(key, i);
        if (byte_of(bits, 0) < density) draw_disc(bits, cell, i * cell, y - j * cell, plane, row);
      }
    }
  }
  add_sensor_noise(row_key(seed, y, plane), row);
}

}  // namespace pixbench
