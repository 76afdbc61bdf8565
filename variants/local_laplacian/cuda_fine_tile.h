// Levels 0 to 2 of one layer's pyramid, for one tile of the image, in shared memory.

#pragma once

#include "variants/local_laplacian/cuda_pyramid.h"

namespace pixbench::cuda {

using Channel = Pack<std::uint16_t, 4>;

/// The remapping of one intensity level. It is computed, since a table would cost a scattered load
/// for each pixel and layer.
struct Remap {
  float index_scale;
  int k;

  /// The result lacks the factor alpha / top.
  __device__ float operator()(float luma) const {
    // Adding 2^23 and rounding down leaves the whole part, without a slow conversion.
    const float t = __fadd_rd(__fmul_rn(luma, index_scale), 0x1p23F) * (1 / 256.0F) -
                    (0x1p15F + static_cast<float>(k));
    return t * __expf(-0.5F * t * t);
  }
};

struct alignas(16) FineTile {
  static constexpr int width = 128;
  static constexpr int height = 64;
  static constexpr int threads = 512;

  // Each level has the margin that the next needs. Their first elements lie at (-8, -7), (-3, -3)
  // and (-1, -1), in their own pixels from the tile's corner.
  static constexpr int luma_rows = height + 14;
  static constexpr int luma_packs = (width + 16) / 4;
  static constexpr int level_1_rows = height / 2 + 6;
  static constexpr int level_2_columns = width / 4 + 2;
  static constexpr int level_2_rows = height / 4 + 2;

  float4 luma[luma_rows][luma_packs];
  float2 level_1[level_1_rows][width / 4 + 3];
  float2 level_2[level_2_rows][level_2_columns / 2];

  /// These take positions from the tile's corner.
  [[nodiscard]] __device__ float& at_level_1(int x, int y) {
    return reinterpret_cast<float*>(level_1[y + 3])[x + 3];
  }
  [[nodiscard]] __device__ float& at_level_2(int x, int y) {
    return reinterpret_cast<float*>(level_2[y + 1])[x + 1];
  }

  /// Stores the lumas of four pixels, and returns them.
  __device__ float4 put_luma(int pack, int row, const Channel& red, const Channel& green,
                             const Channel& blue) {
    const auto of = [&](int i) {
      return static_cast<float>(Tones::luma_of(red.get(i), green.get(i), blue.get(i)));
    };
    const float4 values{of(0), of(1), of(2), of(3)};
    luma[row][pack] = values;
    return values;
  }

  /// The tile's corner is at (`left`, `top`) in the image.
  __device__ float4 load_luma(const Planes<const std::uint16_t>& input, int left, int top, int pack,
                              int row) {
    const auto channel = [&](int c) {
      return Channel::load(input.nearest_row(top - 7 + row, c), left - 8 + 4 * pack, input.width);
    };
    return put_luma(pack, row, channel(0), channel(1), channel(2));
  }

  /// Downsamples `scale * map(luma)`. Each thread makes 2x3 values, and so maps each luma twice on
  /// average.
  template <class Map>
  __device__ void make_level_1(Map map, float scale) {
    for_each_in_block(luma_packs - 1, ceil_div(level_1_rows, 3), [&](int i, int band) {
      float2 rows[8];
#pragma unroll
      for (int j = 0; j < 8; ++j) {
        const float4* lumas = &luma[min(6 * band + j, luma_rows - 1)][i];
        const float4 first = lumas[0];
        const float4 second = lumas[1];
        const float taps[6] = {map(first.y),  map(first.z),  map(first.w),
                               map(second.x), map(second.y), map(second.z)};
        rows[j] = float2{halve([&](int d) { return taps[d + 1]; }),
                         halve([&](int d) { return taps[d + 3]; })};
      }
#pragma unroll
      for (int j = 0; j < 3; ++j) {
        if (3 * band + j >= level_1_rows) break;
        level_1[3 * band + j][i] =
            float2{scale * halve([&](int d) { return rows[2 * j + d + 1].x; }),
                   scale * halve([&](int d) { return rows[2 * j + d + 1].y; })};
      }
    });
  }

  /// Downsamples the 4x4 values that start at pair `i` of row `2 * j`.
  template <class Pairs>
  __device__ static float down_pairs(const Pairs& level, int i, int j) {
    return halve([&](int d) {
      const float2 first = level[2 * j + d + 1][i];
      const float2 second = level[2 * j + d + 1][i + 1];
      return 0.125F * (first.x + second.y) + 0.375F * (first.y + second.x);
    });
  }

  /// These two return one value of the next level, at a position from the tile's corner.
  [[nodiscard]] __device__ float down_to_level_2(int x, int y) const {
    return down_pairs(level_1, x + 1, y + 1);
  }
  [[nodiscard]] __device__ float down_to_level_3(int x, int y) const {
    return down_pairs(level_2, x, y);
  }

  /// Calls `visit(i, j, value)` for the 4x4 pixels from (4 `column`, 4 `row`) on, with level 1
  /// upsampled to each.
  template <class Visit>
  __device__ void expand_level_1(int column, int row, Visit visit) const {
    float window[4][4];
#pragma unroll
    for (int k = 0; k < 8; ++k) {
      const float2 pair = level_1[2 * row + 2 + k / 2][column + 1 + k % 2];
      const int left = k % 2 * 2;
      window[k / 2][left] = pair.x;
      window[k / 2][left + 1] = pair.y;
    }
#pragma unroll
    for (int k = 0; k < 16; ++k)
      visit(k % 4, k / 4, up([&](int x, int y) { return window[y + 1][x + 1]; }, k % 4, k / 4));
  }
};

}  // namespace pixbench::cuda
