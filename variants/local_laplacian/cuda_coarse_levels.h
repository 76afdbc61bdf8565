// The stored levels of the fused local Laplacian filter, and the kernels that work only on them.
//
// The stack is the set of remapped Gaussian pyramids, with one layer for each intensity level k,
// and the intensity's own pyramid as its last layer. A remapped image is beta * gray, plus a
// constant, plus the remapping. The first term passes through the pyramids unchanged, and the
// second shows only in the coarsest level, so the layers hold only the third.

#pragma once

#include "variants/local_laplacian/cuda_pyramid.h"

namespace pixbench::cuda {

inline constexpr int first_stored_level = 3;

struct Pyramids {
  Tones tones;
  int count;
  float beta;
  /// This is alpha / top, by which the remapping is scaled.
  float gain;
  /// Only the levels from `first_stored_level` to `count - 1` are allocated.
  Level<float> stack[most_pyramid_levels + 1];
  Level<float> collapsed[most_pyramid_levels + 1];

  [[nodiscard]] __host__ __device__ int intensity_layer() const { return tones.top + 1; }

  /// Returns what the layers' constant terms add to a pixel of level `j`.
  [[nodiscard]] __device__ float constant_term(int j, float intensity) const {
    return j == count - 1 ? (1 - beta) * intensity : 0;
  }

  /// Returns a value of the level above `j`. The intensity's layer stands for the collapsed image.
  [[nodiscard]] __device__ float above(int j, int x, int y, int layer) const {
    return layer == intensity_layer() ? collapsed[j + 1](x, y) : stack[j + 1](x, y, layer);
  }

  /// `coarse(x, y, layer)` must return what `above` does.
  template <class Coarse>
  [[nodiscard]] __device__ float collapse(int j, int x, int y, Coarse coarse) const {
    const auto upsampled = [&](int layer) {
      return j + 1 < count ? up([&](int i, int row) { return coarse(i, row, layer); }, x, y) : 0.0F;
    };
    const float intensity = stack[j](x, y, intensity_layer());
    return tones.blend(intensity, [&](int k) { return stack[j](x, y, k) - upsampled(k); }) +
           constant_term(j, intensity) + upsampled(intensity_layer());
  }
};

namespace coarse {

constexpr int tile_width = 32;
constexpr int tile_height = 8;
// A level this small takes less time in one block than a launch of its own would.
constexpr int largest_merged_area = 1024;
constexpr int merged_threads = 512;

/// Each block does one tile of one layer.
static __global__ void __launch_bounds__(tile_width* tile_height)
    downsample(Level<float> from, Level<float> to, Tiling tiling) {
  // Even and odd columns are apart, so that neighbouring threads read neighbouring banks.
  __shared__ float fine[2 * tile_height + 2][2][tile_width + 16];
  const Tiling::Corner corner = tiling.corner();
  for_each_in_block(2 * tile_width + 2, 2 * tile_height + 2, [&](int i, int j) {
    const int x = 2 * (corner.x - 2) - 1 + i;
    const int y = 2 * (corner.y - 2) - 1 + j;
    if (x <= 2 * to.last_x + 2 && y <= 2 * to.last_y + 2)
      fine[j][i % 2][i / 2] = from(x, y, corner.plane);
  });
  __syncthreads();
  const int x = corner.x + thread_x() - 2;
  const int y = corner.y + thread_y() - 2;
  if (x > to.last_x || y > to.last_y) return;
  to(x, y, corner.plane) = down([&](int i, int j) { return fine[j + 1][(i + 1) % 2][(i + 1) / 2]; },
                                thread_x(), thread_y());
}

/// The part of one layer of the level above that a tile needs.
using CoarseTile = float[tile_height / 2 + 2][tile_width / 2 + 2];

static __global__ void __launch_bounds__(tile_width* tile_height)
    collapse_level(const __grid_constant__ Pyramids p, int j, Tiling tiling) {
  constexpr int rows = std::extent_v<CoarseTile>;
  auto* tiles = shared_memory<CoarseTile>();
  const int left = tiling.corner().x / 2 - 2;
  const int top = tiling.corner().y / 2 - 2;
  if (j + 1 < p.count) {
    for_each_in_block(tile_width / 2 + 2, rows * (p.intensity_layer() + 1), [&](int i, int row) {
      tiles[row / rows][row % rows][i] = p.above(j, left + i, top + row % rows, row / rows);
    });
  }
  __syncthreads();
  const int x = tiling.corner().x + thread_x() - 2;
  const int y = tiling.corner().y + thread_y() - 2;
  if (x <= p.collapsed[j].last_x && y <= p.collapsed[j].last_y)
    p.collapsed[j](x, y) = p.collapse(
        j, x, y, [&](int i, int row, int layer) { return tiles[layer][row - top][i - left]; });
}

/// Collapses from the coarsest level to `last`, in one block.
static __global__ void __launch_bounds__(merged_threads)
    collapse_small_levels(const __grid_constant__ Pyramids p, int last) {
  for (int j = p.count - 1; j >= last; --j) {
    for_each_in_block(p.collapsed[j].columns(), p.collapsed[j].rows(), [&](int i, int row) {
      p.collapsed[j](i - 2, row - 2) = p.collapse(
          j, i - 2, row - 2, [&](int x, int y, int layer) { return p.above(j, x, y, layer); });
    });
    __syncthreads();
  }
}

}  // namespace coarse

/// From the stack's first stored level, this makes the collapsed image of that level.
inline void filter_coarse_levels(const Pyramids& p, const Context& context) {
  using namespace coarse;
  const dim3 threads(tile_width, tile_height);
  for (int j = first_stored_level + 1; j < p.count; ++j) {
    Shape layers = p.stack[j].shape();
    layers.planes = p.intensity_layer() + 1;
    const Tiling tiling(layers, tile_width, tile_height);
    launch(context, {tiling.blocks, threads}, downsample, p.stack[j - 1], p.stack[j], tiling);
  }
  int first_merged = first_stored_level;
  while (first_merged < p.count && p.stack[first_merged].area() > largest_merged_area)
    ++first_merged;
  if (first_merged < p.count)
    launch(context, {1, dim3(merged_threads)}, collapse_small_levels, p, first_merged);
  for (int j = first_merged - 1; j >= first_stored_level; --j) {
    const Tiling tiling(p.stack[j].shape(), tile_width, tile_height);
    launch(context, {tiling.blocks, threads, sizeof(CoarseTile) * (p.intensity_layer() + 1)},
           collapse_level, p, j, tiling);
  }
}

}  // namespace pixbench::cuda
