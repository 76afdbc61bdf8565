// The two halves of a bilateral grid in two launches. The first splats the image into integer sums.
// In the second, each block blurs the cells that it needs in shared memory, and slices from there.

#pragma once

#include <algorithm>
#include <memory>

#include "variants/bilateral_grid/cuda_grid.h"

namespace pixbench::cuda {

/// A cell of up to this size has sums that fit in 32 bits.
inline constexpr int largest_narrow_cell = 8;

/// The unblurred grids of all planes. A `Sum` holds a bin's weight in its high bits, and its value
/// as a fixed-point number in the others. One atomic therefore adds both, in any order alike.
template <class Sum>
struct CellSums {
  static constexpr int weight_shift = sizeof(Sum) == 4 ? 25 : 48;
  static constexpr float one = sizeof(Sum) == 4 ? 1 << 18 : 1 << 24;

  Grid grid;
  Sum* sums = nullptr;

  /// Each row starts on a sector.
  [[nodiscard]] __host__ __device__ int pitch() const { return 8 * ceil_div(grid.columns, 8); }
  [[nodiscard]] __host__ __device__ std::int64_t plane_size() const {
    return std::int64_t{pitch()} * grid.depth * grid.rows;
  }

  /// The cell's bins lie `pitch()` apart.
  [[nodiscard]] __device__ Sum* cell(int column, int row, int plane) const {
    return sums + plane * plane_size() + std::int64_t{row} * grid.depth * pitch() + column;
  }

  __device__ static Sum of_pixel(float value) {
    return Sum{1} << weight_shift | static_cast<unsigned>(__float2int_rn(value * one));
  }
  __device__ static Bin as_bin(Sum sum) {
    return {static_cast<float>(sum & ((Sum{1} << weight_shift) - 1)) * (1 / one),
            static_cast<float>(sum >> weight_shift)};
  }
};

__device__ inline float intensity_of(float pixel) { return __saturatef(pixel); }
__device__ inline float intensity_of(std::uint8_t pixel) {
  return static_cast<float>(pixel) / 255.0F;
}

inline constexpr int splat_rows = 4;

/// Each thread takes four columns of one row of cells. It adds up a run of pixels with the same bin
/// in a register, so a photograph needs few atomics. Here `tiling` counts cells.
template <class T, class Sum>
__global__ void splat_cells(Planes<const T> input, CellSums<Sum> to, Tiling tiling) {
  const Grid& grid = to.grid;
  const Tiling::Corner corner = tiling.corner();
  auto* sums = shared_memory<Sum>();
  const int cells = tiling.width * splat_rows;
  for_each_in_block(cells * grid.depth, 1, [&](int i, int /*row*/) { sums[i] = 0; });
  __syncthreads();

  const int columns = min(tiling.width, grid.columns - corner.x);
  const int rows = min(splat_rows, grid.rows - corner.y);
  const int left = grid.first_pixel(corner.x);
  for_each_in_block(ceil_div((left & 3) + columns * grid.cell, 4), rows, [&](int i, int row) {
    const int x = (left & ~3) + 4 * i;
    int places[4];
#pragma unroll
    for (int k = 0; k < 4; ++k) {
      const bool is_ours = x + k >= left && x + k < left + columns * grid.cell;
      places[k] = is_ours ? row * tiling.width + (x + k - left) / grid.cell : -1;
    }
    int run_place = 0;
    Sum run = 0;
    for (int y = 0; y < grid.cell; y += 4) {
      Pack<T, 4> packs[4];
      load_rows(input, x, grid.first_pixel(corner.y + row) + y, corner.plane, packs);
#pragma unroll
      for (int pixel = 0; pixel < 16; ++pixel) {
        if (places[pixel % 4] < 0 || y + pixel / 4 >= grid.cell) continue;
        const float value = intensity_of(packs[pixel / 4].get(pixel % 4));
        const int place = grid.bin_of(value) * cells + places[pixel % 4];
        if (place != run_place && run != 0) atomicAdd(sums + run_place, run);
        run = (place == run_place ? run : 0) + CellSums<Sum>::of_pixel(value);
        run_place = place;
      }
    }
    atomicAdd(sums + run_place, run);
  });
  __syncthreads();

  for_each_in_block(tiling.width, rows * grid.depth, [&](int i, int line) {
    const int row = line / grid.depth;
    const int z = line % grid.depth;
    if (i < columns)
      to.cell(corner.x + i, corner.y + row, corner.plane)[z * to.pitch()] =
          sums[z * cells + row * tiling.width + i];
  });
}

/// Owns the sums, and launches the kernel that makes them.
template <class Sum>
class Splatter {
 public:
  Splatter(const Shape& image, const BilateralGridParams& params)
      : sums_{Grid(image, params)},
        memory_(allocate<Sum>(sums_.plane_size() * image.planes)),
        tiling_({image.type, sums_.grid.columns, sums_.grid.rows, image.planes},
                std::clamp(32 / params.s_sigma, 1, 4) * 8, splat_rows) {
    sums_.sums = memory_.get();
  }

  [[nodiscard]] const CellSums<Sum>& sums() const { return sums_; }

  template <class T>
  void operator()(const Planes<const T>& input, const Context& context) const {
    const int threads =
        warp_lanes *
        ceil_div(splat_rows * ceil_div(tiling_.width * sums_.grid.cell, 4), warp_lanes);
    launch(context,
           {tiling_.blocks, dim3(threads),
            sizeof(Sum) * tiling_.width * splat_rows * sums_.grid.depth},
           splat_cells<T, Sum>, input, sums_, tiling_);
  }

 private:
  CellSums<Sum> sums_;
  std::shared_ptr<Sum> memory_;
  Tiling tiling_;
};

/// Calls `write(i, bin)` with the blur of `read(i)` to `read(i + 4)`, and reads each bin once.
template <class Read, class Write>
__device__ void blur_line(int count, Read read, Write write) {
  Bin window[5] = {{}, read(0), read(1), read(2), read(3)};
#pragma unroll 4
  for (int i = 0; i < count; ++i) {
#pragma unroll
    for (int k = 0; k < 4; ++k) window[k] = window[k + 1];
    window[4] = read(i + 4);
    write(i, blur([&](int d) { return window[d + 2]; }));
  }
}

/// The blurred bins at the corners of a block's cells, in shared memory.
struct BlurredTile {
  /// These two count cells.
  int columns, rows;
  int depth;

  /// The blur needs four more cells than there are corners. An odd pitch keeps the threads that
  /// blur along x in different banks.
  [[nodiscard]] __host__ __device__ int pitch() const { return (columns + 5) | 1; }
  [[nodiscard]] __host__ __device__ int bins() const { return pitch() * (rows + 5) * depth; }

  [[nodiscard]] __device__ Bin& at(int i, int j, int z) const {
    const int index = (z * (rows + 5) + j) * pitch() + i;
    return shared_memory<Bin>()[index];
  }

  /// All threads of a block must call this. `column` and `row` are those of its first cell in the
  /// image.
  template <class Sum>
  __device__ void fill(const CellSums<Sum>& from, int column, int row, int plane) const {
    for_each_in_block(columns + 5, rows + 5, [&](int i, int j) {
      // No pixel reads a corner outside the grid, so clamping is harmless.
      const Sum* cell = from.cell(clamped(column + i, 0, from.grid.columns - 1),
                                  clamped(row + j, 0, from.grid.rows - 1), plane);
      blur_line(
          depth,
          [&](int k) {
            const int offset = (k - 2) * from.pitch();
            return CellSums<Sum>::as_bin(k >= 2 && k < depth + 2 ? __ldg(cell + offset) : 0);
          },
          [&](int z, Bin bin) { at(i, j, z) = bin; });
    });
    __syncthreads();
    for_each_in_block(rows + 5, depth, [&](int j, int z) {
      blur_line(
          columns + 1, [&](int i) { return at(i, j, z); },
          [&](int i, Bin bin) { at(i, j, z) = bin; });
    });
    __syncthreads();
    for_each_in_block(columns + 1, depth, [&](int i, int z) {
      blur_line(
          rows + 1, [&](int j) { return at(i, j, z); }, [&](int j, Bin bin) { at(i, j, z) = bin; });
    });
    __syncthreads();
  }

  /// The pixel lies in cell (`column`, `row`) of the tile, at the fractions `fx` and `fy` of it.
  [[nodiscard]] __device__ float slice(const Grid& grid, float value, int column, int row, float fx,
                                       float fy) const {
    return grid.slice(value, fx, fy,
                      [&](int i, int j, int z) { return at(column + i, row + j, z); });
  }
};

}  // namespace pixbench::cuda
