#pragma once

// Image views, tiling and vector loads for CUDA kernels.

#include <cstdint>
#include <cstring>
#include <type_traits>

#include <pixbench/cuda.h>

namespace pixbench::cuda {

template <class T>
__host__ __device__ constexpr T ceil_div(T value, std::type_identity_t<T> step) {
  return (value + step - 1) / step;
}

__device__ inline int clamped(int value, int least, int greatest) {
  return min(max(value, least), greatest);
}

/// A view for a kernel. T is const for an input.
template <class T>
struct Planes {
  T* data;
  int width, height;
  std::int64_t row_stride, plane_stride;

  template <class Void>
  explicit Planes(const BasicView<Void>& view)
      : data(static_cast<T*>(view.data)),
        width(static_cast<int>(view.width)),
        height(static_cast<int>(view.height)),
        row_stride(view.row_stride),
        plane_stride(view.plane_stride) {}

  [[nodiscard]] __device__ T* row(int y, int plane) const {
    return data + plane * plane_stride + y * row_stride;
  }
  [[nodiscard]] __device__ T* nearest_row(int y, int plane) const {
    return row(clamped(y, 0, height - 1), plane);
  }
  [[nodiscard]] __device__ auto nearest(int x, int y, int plane) const {
    return __ldg(nearest_row(y, plane) + clamped(x, 0, width - 1));
  }
  [[nodiscard]] __device__ bool holds(int x, int y) const { return x < width && y < height; }
};

/// Numbers the tiles of all planes in one dimension, so that no image exceeds CUDA's limits on a
/// grid's y and z.
struct Tiling {
  int width, height;
  unsigned across, down;
  std::int64_t blocks;

  Tiling(const Shape& image, int tile_width, int tile_height)
      : width(tile_width),
        height(tile_height),
        across(static_cast<unsigned>(ceil_div(image.width, tile_width))),
        down(static_cast<unsigned>(ceil_div(image.height, tile_height))),
        blocks(image.planes * across * down) {}

  struct Corner {
    int x, y, plane;
  };

  /// The first pixel of this block's tile.
  [[nodiscard]] __device__ Corner corner() const {
    const unsigned row = blockIdx.x / across;
    return {static_cast<int>(blockIdx.x % across) * width, static_cast<int>(row % down) * height,
            static_cast<int>(row / down)};
  }
};

__device__ inline int thread_x() { return static_cast<int>(threadIdx.x); }
__device__ inline int thread_y() { return static_cast<int>(threadIdx.y); }

/// Calls `visit(x, y)` for each position of a `width` by `height` area, dividing the positions
/// among the block's threads.
template <class Visit>
__device__ void for_each_in_block(int width, int height, Visit visit) {
  const auto threads = static_cast<int>(blockDim.x * blockDim.y);
  for (auto i = static_cast<int>(threadIdx.y * blockDim.x + threadIdx.x); i < width * height;
       i += threads)
    visit(i % width, i / width);
}

/// N neighbouring pixels in 4, 8 or 16 bytes, which one instruction can move.
template <class T, int N>
struct Pack {
  static constexpr int bytes = N * sizeof(T);
  static constexpr int pixel_bits = 8 * sizeof(T);
  static constexpr int per_word = sizeof(T) < 4 ? 4 / sizeof(T) : 1;
  using Vector =
      std::conditional_t<bytes == 16, uint4, std::conditional_t<bytes == 8, uint2, unsigned>>;
  static_assert(sizeof(Vector) == bytes);

  unsigned words[bytes / 4];

  [[nodiscard]] __device__ T get(int i) const {
    if constexpr (sizeof(T) < 4) {
      return static_cast<T>(words[i / per_word] >> (i % per_word * pixel_bits));
    } else {
      T pixel;
      memcpy(&pixel, &words[i * (sizeof(T) / 4)], sizeof pixel);
      return pixel;
    }
  }

  /// The pack must be zero-initialised, because narrow pixels are ORed in.
  __device__ void set(int i, T pixel) {
    if constexpr (sizeof(T) < 4) {
      words[i / per_word] |= unsigned{static_cast<std::make_unsigned_t<T>>(pixel)}
                             << (i % per_word * pixel_bits);
    } else {
      memcpy(&words[i * (sizeof(T) / 4)], &pixel, sizeof pixel);
    }
  }

  __device__ static bool is_whole(const T* row, int x, int width) {
    return x >= 0 && x + N <= width && reinterpret_cast<std::uintptr_t>(row + x) % bytes == 0;
  }

  /// Positions outside the row read the nearest pixel. At an edge or an unaligned address, the
  /// pixels are loaded one by one.
  __device__ static Pack load(const T* row, int x, int width) {
    Pack pack{};
    if (is_whole(row, x, width)) {
      const Vector vector = __ldg(reinterpret_cast<const Vector*>(row + x));
      memcpy(pack.words, &vector, bytes);
    } else {
#pragma unroll
      for (int i = 0; i < N; ++i) pack.set(i, __ldg(row + clamped(x + i, 0, width - 1)));
    }
    return pack;
  }

  /// Pixels past the end of the row are not written.
  __device__ void store(T* row, int x, int width) const {
    if (is_whole(row, x, width)) {
      Vector vector;
      memcpy(&vector, words, bytes);
      *reinterpret_cast<Vector*>(row + x) = vector;
    } else {
#pragma unroll
      for (int i = 0; i < N; ++i) {
        if (x + i < width) row[x + i] = get(i);
      }
    }
  }
};

}  // namespace pixbench::cuda
