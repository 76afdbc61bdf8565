#pragma once

// Image views, tiling and vector loads for CUDA kernels.

#include <bit>
#include <cstdint>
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
  [[nodiscard]] __device__ Corner corner() const { return corner_of(blockIdx.x); }

  template <class Index>
  [[nodiscard]] __device__ Corner corner_of(Index tile) const {
    const Index row = tile / across;
    return {static_cast<int>(tile % across) * width, static_cast<int>(row % down) * height,
            static_cast<int>(row / down)};
  }
};

inline constexpr int warp_lanes = 32;
inline constexpr unsigned whole_warp = ~0U;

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
    } else if constexpr (sizeof(T) == 4) {
      return std::bit_cast<T>(words[i]);
    } else {
      return std::bit_cast<T>(std::uint64_t{words[2 * i + 1]} << 32 | words[2 * i]);
    }
  }

  /// The pack must be zero-initialised, because narrow pixels are ORed in.
  __device__ void set(int i, T pixel) {
    if constexpr (sizeof(T) < 4) {
      words[i / per_word] |= unsigned{static_cast<std::make_unsigned_t<T>>(pixel)}
                             << (i % per_word * pixel_bits);
    } else if constexpr (sizeof(T) == 4) {
      words[i] = std::bit_cast<unsigned>(pixel);
    } else {
      words[2 * i] = static_cast<unsigned>(std::bit_cast<std::uint64_t>(pixel));
      words[2 * i + 1] = std::bit_cast<std::uint64_t>(pixel) >> 32;
    }
  }

  __device__ static bool is_whole(const T* row, int x, int width) {
    return x >= 0 && x + N <= width && reinterpret_cast<std::uintptr_t>(row + x) % bytes == 0;
  }

  /// For these two, the address must be aligned to the pack's size. A load is from an input.
  __device__ static Pack load_whole(const T* first) {
    const Vector vector = __ldg(reinterpret_cast<const Vector*>(first));
    return std::bit_cast<Pack>(vector);
  }
  __device__ void store_whole(T* first) const {
    *reinterpret_cast<Vector*>(first) = std::bit_cast<Vector>(*this);
  }

  /// Positions outside the row read the nearest pixel. At an edge or an unaligned address, the
  /// pixels are loaded one by one.
  __device__ static Pack load(const T* row, int x, int width) {
    if (is_whole(row, x, width)) return load_whole(row + x);
    Pack pack{};
    T pixel = __ldg(row + clamped(x, 0, width - 1));
#pragma unroll
    for (int i = 0; i < N; ++i) {
      if (i > 0 && x + i > 0 && x + i < width) pixel = __ldg(row + x + i);
      pack.set(i, pixel);
    }
    return pack;
  }

  /// Pixels past the end of the row are not written.
  __device__ void store(T* row, int x, int width) const {
    if (is_whole(row, x, width)) {
      store_whole(row + x);
    } else {
#pragma unroll
      for (int i = 0; i < N; ++i) {
        if (x + i < width) row[x + i] = get(i);
      }
    }
  }
};

/// Loads the packs at `x` of consecutive rows, from `top` on, with the nearest pixel outside the
/// image. Where it can, it tests for edges and alignment once, so that all loads are in flight
/// together.
template <class T, int N, int Rows>
__device__ void load_rows(const Planes<const T>& image, int x, int top, int plane,
                          Pack<T, N> (&packs)[Rows]) {
  if (image.row_stride % N == 0 && Pack<T, N>::is_whole(image.row(0, plane), x, image.width)) {
#pragma unroll
    for (int j = 0; j < Rows; ++j)
      packs[j] = Pack<T, N>::load_whole(image.nearest_row(top + j, plane) + x);
  } else {
#pragma unroll
    for (int j = 0; j < Rows; ++j)
      packs[j] = Pack<T, N>::load(image.nearest_row(top + j, plane), x, image.width);
  }
}

/// Every supported GPU can give a block this much shared memory, if the kernel asks for it.
inline constexpr int portable_shared_bytes = 64 << 10;

/// A kernel must ask for any dynamic shared memory over 48 KB.
template <class Kernel>
void allow_shared_bytes(Kernel kernel, std::size_t bytes) {
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(bytes)),
        "asking for shared memory");
}

}  // namespace pixbench::cuda
