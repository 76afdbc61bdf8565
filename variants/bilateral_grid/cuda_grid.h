#pragma once

#include "suites/bilateral_grid.h"
#include "variants/cuda_support.h"

namespace pixbench::cuda {

/// A bin's value and weight.
struct alignas(8) Bin {
  float value, weight;

  friend __device__ Bin operator+(Bin a, Bin b) { return {a.value + b.value, a.weight + b.weight}; }
  friend __device__ Bin operator*(float share, Bin bin) {
    return {share * bin.value, share * bin.weight};
  }
};

/// Applies the weights [1 4 6 4 1] to `tap(-2)` through `tap(2)`.
template <class Tap>
__device__ Bin blur(Tap tap) {
  return tap(-2) + tap(2) + 4.0F * (tap(-1) + tap(1)) + 6.0F * tap(0);
}

/// The geometry of one plane's grid. It starts at cell (-2, -2), which is as far as the blur reads.
struct Grid {
  int cell;
  float q;
  int columns, rows, depth;

  Grid(const Shape& image, const BilateralGridParams& params)
      : cell(params.s_sigma),
        q(1.0F / static_cast<float>(params.r_sigma)),
        columns(static_cast<int>((image.width - 1) / cell + 6)),
        rows(static_cast<int>((image.height - 1) / cell + 6)),
        depth(static_cast<int>(q) + 2) {}

  [[nodiscard]] __host__ __device__ std::int64_t bins() const {
    return std::int64_t{columns} * rows * depth;
  }

  /// Neighbouring cells are adjacent in memory, so that accesses coalesce. `column` and `row` start
  /// at 0.
  [[nodiscard]] __device__ std::int64_t index(int column, int row, int z) const {
    return (std::int64_t{row} * depth + z) * columns + column;
  }

  /// Returns the first pixel coordinate of a grid column or row.
  [[nodiscard]] __device__ int first_pixel(int place) const {
    return (place - 2) * cell - cell / 2;
  }

  /// The intrinsics keep the product and the sum from being fused.
  [[nodiscard]] __device__ int bin_of(float value) const {
    return static_cast<int>(__fadd_rn(__fmul_rn(value, q), 0.5F));
  }

  /// Interpolates `corner(i, j, z)`, where i and j are 0 or 1.
  template <class Corner>
  [[nodiscard]] __device__ float slice(float value, float fx, float fy, Corner corner) const {
    const float z = value * q;
    const auto zi = static_cast<int>(z);
    const auto lerp = [](Bin a, Bin b, float t) { return (1 - t) * a + t * b; };
    const auto plane = [&](int k) {
      return lerp(lerp(corner(0, 0, k), corner(1, 0, k), fx),
                  lerp(corner(0, 1, k), corner(1, 1, k), fx), fy);
    };
    const Bin sum = lerp(plane(zi), plane(zi + 1), z - static_cast<float>(zi));
    return sum.value / sum.weight;
  }
};

}  // namespace pixbench::cuda
