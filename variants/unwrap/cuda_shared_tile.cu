// A block loads the pixels of some bands of windows into shared memory, with zeros outside the
// image. It then writes each run of consecutive output pixels in aligned packs of 16 bytes.

#include <algorithm>

#include "suites/unwrap.h"
#include "variants/cuda_support.h"

namespace pixbench::cuda {
namespace {

constexpr int block_threads = 256;
constexpr int most_shared_bytes = 32 << 10;
constexpr int wanted_output_bytes = 32 << 10;

/// A block's runs. A tile's windows make one run for each band if the output's rows have no gaps,
/// and else one for each window. If it is transposed, each band has a run for each pixel of a
/// window.
enum class Runs { bands, windows, pixels };

template <class T>
__global__ void __launch_bounds__(block_threads)
    unwrap(Planes<const T> input, Planes<T> output, Tiling tiling, UnwrapParams p, int pitch,
           Runs kind) {
  constexpr int n = 16 / sizeof(T);
  using Pixels = Pack<T, n>;
  T* tile = shared_memory<T>();
  const Tiling::Corner corner = tiling.corner();
  const auto all_across = static_cast<int>(p.windows_across(input.width));
  const int across = min(tiling.width, all_across - corner.x);
  const int bands = min(tiling.height, static_cast<int>(p.windows_down(input.height)) - corner.y);
  const int top = corner.y * p.stride_y - p.pad_y;
  const int left = (corner.x * p.stride_x - p.pad_x) & -n;
  const int skipped = corner.x * p.stride_x - p.pad_x - left;

  for_each_in_block(ceil_div(skipped + (across - 1) * p.stride_x + p.window_x, n),
                    (bands - 1) * p.stride_y + p.window_y, [&](int pack, int j) {
                      const int x = left + pack * n;
                      Pixels pixels{};
                      if (x >= 0 && top + j >= 0 && input.holds(x, top + j)) {
                        const T* row = input.row(top + j, corner.plane);
                        if (Pixels::is_whole(row, x, input.width)) {
                          pixels = Pixels::load_whole(row + x);
                        } else {
#pragma unroll
                          for (int i = 0; i < n; ++i)
                            pixels.set(i, x + i < input.width ? __ldg(row + x + i) : T{});
                        }
                      }
                      pixels.store_whole(tile + (j * pitch + pack * n));
                    });
  __syncthreads();

  const int area = p.window_x * p.window_y;
  // To a run of pixels, each window is 1x1.
  const int columns = kind == Runs::pixels ? 1 : p.window_x;
  const int rows = kind == Runs::pixels ? 1 : p.window_y;
  const int runs_in_band = kind == Runs::bands ? 1 : (kind == Runs::windows ? across : area);
  const int length = columns * rows * (kind == Runs::windows ? 1 : across);
  for_each_in_block(ceil_div(length + n - 1, n), bands * runs_in_band, [&](int pack, int run) {
    const int band = run / runs_in_band;
    const int k = run % runs_in_band;
    const int window = (corner.y + band) * all_across + corner.x;
    T* to = kind == Runs::pixels ? output.row(k, corner.plane) + window
                                 : output.row(window + k, corner.plane);
    const int first =
        pack * n - static_cast<int>(reinterpret_cast<std::uintptr_t>(to) / sizeof(T) % n);
    if (first >= length) return;

    const int start = max(first, 0);
    int column = start % columns;
    int row = start / columns % rows;
    int place = (band * p.stride_y + row) * pitch + skipped +
                start / (columns * rows) * p.stride_x + column +
                (kind == Runs::pixels ? k / p.window_x * pitch + k % p.window_x : k * p.stride_x);
    const bool is_whole = first >= 0 && first + n <= length;
    Pixels pixels{};
#pragma unroll
    for (int i = 0; i < n; ++i) {
      if (first + i < 0 || first + i >= length) continue;
      const T pixel = tile[place++];
      pixels.set(i, pixel);
      if (!is_whole) to[first + i] = pixel;
      if (++column < columns) continue;
      column = 0;
      row = row + 1 < rows ? row + 1 : 0;
      place += row > 0 ? pitch - columns : p.stride_x - columns - (rows - 1) * pitch;
    }
    if (is_whole) pixels.store_whole(to + first);
  });
}

template <class T>
Kernel kernel_for(const Shape& input, const UnwrapParams& p) {
  constexpr int n = 16 / sizeof(T);
  // An odd number of packs spreads a window's rows over the banks.
  const auto pitch_of = [&](int across) {
    return (ceil_div((across - 1) * p.stride_x + p.window_x + n - 1, n) | 1) * n;
  };
  const auto shared_bytes = [&](int across, int bands) {
    return sizeof(T) * pitch_of(across) * ((bands - 1) * p.stride_y + p.window_y);
  };
  const auto fits = [&](int across, int bands) {
    return shared_bytes(across, bands) <= most_shared_bytes &&
           sizeof(T) * across * bands * p.window_x * p.window_y <= wanted_output_bytes;
  };
  int across = 1;
  int bands = 1;
  while (sizeof(T) * across * p.stride_x < 512 && fits(2 * across, 1)) across *= 2;
  while (fits(across, 2 * bands)) bands *= 2;
  const Tiling tiling(
      {input.type, p.windows_across(input.width), p.windows_down(input.height), input.planes},
      across, bands);
  return [=, pitch = pitch_of(across), bytes = shared_bytes(across, bands)](
             Inputs inputs, Outputs outputs, Context& context) {
    const Runs by_rows = outputs[0].row_stride == outputs[0].width ? Runs::bands : Runs::windows;
    launch(context, {tiling.blocks, dim3(block_threads), bytes}, unwrap<T>,
           Planes<const T>(inputs[0]), Planes<T>(outputs[0]), tiling, p, pitch,
           p.transposed != 0 ? Runs::pixels : by_rows);
  };
}

Prepared prepare(const Shapes& shapes, const UnwrapParams& params, Context& /*context*/) {
  return with_sample_type(shapes.type,
                          [&]<class T>(T) { return kernel_for<T>(shapes.inputs[0], params); });
}

const Registration registration = cuda::register_variant(
    unwrap_suite(), {.name = "shared_tile",
                     .idea = "Each block loads its windows' pixels once into shared memory, and "
                             "writes them in aligned 16-byte packs.",
                     .prepare = prepare});

}  // namespace
}  // namespace pixbench::cuda
