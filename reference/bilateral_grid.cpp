#include "suites/bilateral_grid.h"

#include <algorithm>
#include <array>
#include <vector>

#include <pixbench/variant.h>

#include "reference/bilateral_grid.h"

namespace pixbench {
namespace {

struct Bin {
  double value = 0;
  double weight = 0;

  void add(const Bin& other, double share) {
    value += share * other.value;
    weight += share * other.weight;
  }
};

/// The cells start at -2 in x and y, which is as far as the blur reads. The bins start at 0 in z.
struct Grid {
  std::int64_t columns, rows, depth;
  std::vector<Bin> bins = std::vector<Bin>(columns * rows * depth);

  Bin& operator()(std::int64_t x, std::int64_t y, std::int64_t z) {
    return bins[((y + 2) * columns + x + 2) * depth + z];
  }
};

/// Blurs by [1 4 6 4 1] along an axis of `length` bins that lie `stride` apart. Bins past either
/// end count as zero.
void blur(Grid& grid, std::int64_t stride, std::int64_t length) {
  constexpr std::array taps{1, 4, 6, 4, 1};
  std::vector<Bin> blurred(grid.bins.size());
  for (std::int64_t i = 0; i < std::ssize(blurred); ++i) {
    const std::int64_t along = i / stride % length;
    for (int t = -2; t <= 2; ++t) {
      if (along + t >= 0 && along + t < length)
        blurred[i].add(grid.bins[i + t * stride], taps[t + 2]);
    }
  }
  grid.bins = std::move(blurred);
}

void filter_plane(const ConstView& input, const View& output, std::int64_t plane, int s, float q) {
  const auto v = [&](std::int64_t x, std::int64_t y) {
    return std::clamp(input.nearest<float>(x, y, plane), 0.0F, 1.0F);
  };
  Grid grid{(input.width - 1) / s + 6, (input.height - 1) / s + 6, static_cast<int>(q) + 2};

  for (std::int64_t y = 0; y < grid.rows * s; ++y) {
    for (std::int64_t x = 0; x < grid.columns * s; ++x) {
      const float value = v(x - 2L * s - s / 2, y - 2L * s - s / 2);
      const float bin = value * q + 0.5F;  // References are compiled without fused multiply-adds.
      grid(x / s - 2, y / s - 2, static_cast<int>(bin)).add({value, 1}, 1);
    }
  }

  blur(grid, 1, grid.depth);
  blur(grid, grid.depth, grid.columns);
  blur(grid, grid.depth * grid.columns, grid.rows);

  for (std::int64_t y = 0; y < input.height; ++y) {
    for (std::int64_t x = 0; x < input.width; ++x) {
      const double z = static_cast<double>(v(x, y)) * q;
      const auto zi = static_cast<int>(z);
      const double fx = static_cast<double>(x % s) / s;
      const double fy = static_cast<double>(y % s) / s;
      const double fz = z - zi;
      Bin sum;
      for (const int k : {0, 1}) {
        for (const int j : {0, 1}) {
          for (const int i : {0, 1}) {
            sum.add(grid(x / s + i, y / s + j, zi + k),
                    (i == 1 ? fx : 1 - fx) * (j == 1 ? fy : 1 - fy) * (k == 1 ? fz : 1 - fz));
          }
        }
      }
      output.at<float>(x, y, plane) = static_cast<float>(sum.value / sum.weight);
    }
  }
}

}  // namespace

void reference::bilateral_grid(Inputs inputs, Outputs outputs, const BilateralGridParams& params) {
  const float q = 1.0F / static_cast<float>(params.r_sigma);
  for (std::int64_t plane = 0; plane < inputs[0].planes; ++plane) {
    filter_plane(inputs[0], outputs[0], plane, params.s_sigma, q);
  }
}

static const Registration registration =
    register_reference(bilateral_grid_suite(), reference::bilateral_grid);

}  // namespace pixbench
