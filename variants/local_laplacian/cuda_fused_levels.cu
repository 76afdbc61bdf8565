// The local Laplacian filter in few launches. The first makes pyramid level 1 directly from the
// input. Each middle level takes one launch down and one up, and the coarse levels share a single
// launch. The last launch collapses levels 1 and 0 into the output.
//
// The stack is the set of remapped Gaussian pyramids, with one layer per intensity level k. The
// term beta * gray is the same for every k and passes through the pyramids unchanged, so the stack
// holds only the term from the remap table. Level 0 of the stack is never stored.

#include "variants/local_laplacian/cuda_pyramid.h"

namespace pixbench::cuda {
namespace {

/// Four neighbouring layers of the stack, which one instruction moves.
struct alignas(16) Quad {
  float at[4];

  friend __device__ Quad operator+(Quad a, Quad b) {
    return {{a.at[0] + b.at[0], a.at[1] + b.at[1], a.at[2] + b.at[2], a.at[3] + b.at[3]}};
  }
  friend __device__ Quad operator*(float s, Quad a) {
    return {{s * a.at[0], s * a.at[1], s * a.at[2], s * a.at[3]}};
  }
};

/// Level 0 and the levels from `count` on are not allocated. Neither is level 1 of `collapsed`.
struct Pyramids {
  Tones tones;
  int count, quads;
  const Quad* table;
  Level<float> intensity[most_pyramid_levels + 1];
  Level<Quad> stack[most_pyramid_levels + 1];
  Level<float> collapsed[most_pyramid_levels + 1];

  [[nodiscard]] __device__ float upsampled_layer(int j, int x, int y, int k) const {
    return j < count ? up([&](int i, int row) { return stack[j](i, row, k / 4).at[k % 4]; }, x, y)
                     : 0.0F;
  }

  __device__ void downsample(int j, int x, int y) const {
    intensity[j](x, y) = down(intensity[j - 1], x, y);
    for (int quad = 0; quad < quads; ++quad) {
      stack[j](x, y, quad) = down([&](int i, int row) { return stack[j - 1](i, row, quad); }, x, y);
    }
  }

  [[nodiscard]] __device__ float collapse(int j, int x, int y) const {
    const float band = tones.blend(intensity[j](x, y), [&](int k) {
      return stack[j](x, y, k / 4).at[k % 4] - upsampled_layer(j + 1, x, y, k);
    });
    return j + 1 < count ? band + up(collapsed[j + 1], x, y) : band;
  }
};

// In the first launch, each thread downsamples one input column vertically in registers.
constexpr int first_threads = 128;
constexpr int first_columns = first_threads / 2 - 1;
constexpr int first_rows = 8;

/// Even and odd columns are stored separately, so that neighbouring threads read neighbouring
/// addresses.
template <class V>
using HalvedColumns = V[first_rows][2][first_threads / 2];

template <class V, class Fine>
__device__ void halve_tile(const Level<V>& level, int layer, const Tiling::Corner& corner,
                           Fine fine) {
  auto& halved = *shared_memory<HalvedColumns<V>>();
  V window[4] = {{}, {}, fine(0), fine(1)};
#pragma unroll
  for (int row = 0; row < first_rows; ++row) {
    window[0] = window[2];
    window[1] = window[3];
    window[2] = fine(2 * row + 2);
    window[3] = fine(2 * row + 3);
    halved[row][thread_x() % 2][thread_x() / 2] = halve([&](int d) { return window[d + 1]; });
  }
  __syncthreads();
  for_each_in_block(first_columns, first_rows, [&](int i, int row) {
    const int x = corner.x + i - 2;
    const int y = corner.y + row - 2;
    if (x > level.last_x || y > level.last_y) return;
    level(x, y, layer) = halve([&](int d) { return halved[row][(d + 1) % 2][i + (d + 1) / 2]; });
  });
  __syncthreads();
}

__global__ void __launch_bounds__(first_threads)
    make_level_1(Planes<const std::uint16_t> input, const __grid_constant__ Pyramids p,
                 Tiling tiling) {
  const Tiling::Corner corner = tiling.corner();
  float gray[2 * first_rows + 2];
  int index[2 * first_rows + 2];
#pragma unroll
  for (int row = 0; row < 2 * first_rows + 2; ++row) {
    const Tones::Pixel pixel =
        p.tones.read(input, 2 * (corner.x - 2) - 1 + thread_x(), 2 * (corner.y - 2) - 1 + row);
    gray[row] = pixel.gray;
    index[row] = pixel.index * p.quads;
  }
  halve_tile(p.intensity[1], 0, corner, [&](int row) { return gray[row]; });
  for (int quad = 0; quad < p.quads; ++quad)
    halve_tile(p.stack[1], quad, corner, [&](int row) { return p.table[index[row] + quad]; });
}

constexpr int middle_width = 32;
constexpr int middle_height = 8;

template <bool Collapsing>
__global__ void __launch_bounds__(middle_width* middle_height)
    middle_level(const __grid_constant__ Pyramids p, int j, Tiling tiling) {
  const Tiling::Corner corner = tiling.corner();
  const int x = corner.x + thread_x() - 2;
  const int y = corner.y + thread_y() - 2;
  if (x > p.intensity[j].last_x || y > p.intensity[j].last_y) return;
  if constexpr (Collapsing) {
    p.collapsed[j](x, y) = p.collapse(j, x, y);
  } else {
    p.downsample(j, x, y);
  }
}

// A level this small takes less time in one block than a launch of its own would.
constexpr int largest_merged_area = 1024;
constexpr int merged_threads = 512;

/// Downsamples from level `first` to the coarsest level, and then collapses back to `first`.
__global__ void __launch_bounds__(merged_threads)
    coarse_levels(const __grid_constant__ Pyramids p, int first) {
  for (int j = first; j < p.count; ++j) {
    for_each_in_block(p.intensity[j].columns(), p.intensity[j].rows(),
                      [&](int i, int row) { p.downsample(j, i - 2, row - 2); });
    __syncthreads();
  }
  for (int j = p.count - 1; j >= first; --j) {
    for_each_in_block(p.intensity[j].columns(), p.intensity[j].rows(), [&](int i, int row) {
      p.collapsed[j](i - 2, row - 2) = p.collapse(j, i - 2, row - 2);
    });
    __syncthreads();
  }
}

/// The values of 2x2 neighbouring pixels, in row-major order.
struct Square {
  float at[4];

  template <class Values>
  __device__ static Square of(Values values, int x, int y) {
    return {{values(x, y), values(x + 1, y), values(x, y + 1), values(x + 1, y + 1)}};
  }

  /// Upsamples to pixel `i` of the 2x2 finer pixels that lie between these four.
  [[nodiscard]] __device__ float expanded(int i) const {
    return 0.5625F * at[i] + 0.1875F * (at[i ^ 1] + at[i ^ 2]) + 0.0625F * at[i ^ 3];
  }
};

/// Writes the four output pixels that lie between (x, y) and (x + 1, y + 1) of level 1. They
/// interpolate the same four coarse pixels and, in a photograph, mostly the same layers, so each
/// value is loaded once for all four.
__device__ void finish_square(const Planes<const std::uint16_t>& input,
                              const Planes<std::uint16_t>& output, const Pyramids& p, float beta,
                              int x, int y, const Square& collapsed) {
  Tones::Pixel pixels[4];
  Square sums;
  unsigned layers = 0;
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const Tones::Pixel pixel = p.tones.read(input, 2 * x + 1 + i % 2, 2 * y + 1 + i / 2);
    pixels[i] = pixel;
    sums.at[i] = collapsed.expanded(i) + beta * pixel.gray + p.tones.blend(pixel.gray, [&](int k) {
      layers |= 1U << k;
      return p.table[pixel.index * p.quads + k / 4].at[k % 4];
    });
  }
  for (; p.count > 1 && layers != 0; layers &= layers - 1) {
    const int k = __ffs(static_cast<int>(layers)) - 1;
    const Square layer =
        Square::of([&](int i, int row) { return p.stack[1](i, row, k / 4).at[k % 4]; }, x, y);
#pragma unroll
    for (int i = 0; i < 4; ++i) sums.at[i] -= p.tones.share(pixels[i].gray, k) * layer.expanded(i);
  }
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const int column = 2 * x + 1 + i % 2;
    const int row = 2 * y + 1 + i / 2;
    if (column >= 0 && row >= 0 && input.holds(column, row))
      Tones::write(output, column, row, pixels[i], sums.at[i]);
  }
}

// The last launch collapses level 1 into shared memory, and level 0 straight into the output. Its
// tile sizes count squares of 2x2 output pixels.
constexpr int last_width = 32;
constexpr int last_height = 16;
constexpr int last_thread_rows = 8;
using CollapsedTile = float[last_height + 1][last_width + 1];

__global__ void __launch_bounds__(last_width* last_thread_rows)
    finish(Planes<const std::uint16_t> input, Planes<std::uint16_t> output,
           const __grid_constant__ Pyramids p, float beta, Tiling tiling) {
  auto& tile = *shared_memory<CollapsedTile>();
  const int left = tiling.corner().x - 1;
  const int top = tiling.corner().y - 1;
  for_each_in_block(last_width + 1, last_height + 1, [&](int i, int j) {
    tile[j][i] = p.count > 1 ? p.collapse(1, left + i, top + j) : 0.0F;
  });
  __syncthreads();

  const int x = left + thread_x();
  for (int y = top + thread_y(); y < top + last_height && input.holds(2 * x + 1, 2 * y + 1);
       y += last_thread_rows) {
    finish_square(input, output, p, beta, x, y,
                  Square::of([&](int i, int j) { return tile[j - top][i - left]; }, x, y));
  }
}

void filter(const Pyramids& p, float beta, Inputs inputs, Outputs outputs, const Context& context) {
  const Planes<const std::uint16_t> input(inputs[0]);
  const auto over_level = [&](int j, auto kernel) {
    const Tiling tiling(p.intensity[j].shape(), middle_width, middle_height);
    launch(context, {tiling.blocks, dim3(middle_width, middle_height)}, kernel, p, j, tiling);
  };
  if (p.count > 1) {
    const Tiling tiling(p.intensity[1].shape(), first_columns, first_rows);
    launch(context, {tiling.blocks, dim3(first_threads), sizeof(HalvedColumns<Quad>)}, make_level_1,
           input, p, tiling);
  }
  int first_merged = 2;
  for (; first_merged < p.count && p.intensity[first_merged].area() > largest_merged_area;
       ++first_merged) {
    over_level(first_merged, middle_level<false>);
  }
  if (first_merged < p.count)
    launch(context, {1, dim3(merged_threads)}, coarse_levels, p, first_merged);
  for (int j = first_merged - 1; j >= 2; --j) over_level(j, middle_level<true>);
  const Tiling tiling({PixelType::u16, inputs[0].width / 2 + 1, inputs[0].height / 2 + 1},
                      last_width, last_height);
  launch(context, {tiling.blocks, dim3(last_width, last_thread_rows), sizeof(CollapsedTile)},
         finish, input, Planes<std::uint16_t>(outputs[0]), p, beta, tiling);
}

Prepared prepare(const Shapes& shapes, const LocalLaplacianParams& params, Context& context) {
  const Shape& image = shapes.inputs[0];
  const int quads = ceil_div(params.levels, 4);
  const std::shared_ptr<float> table = upload(remap_table(params, 4 * quads), context);
  Pyramids p{Tones(params), params.pyramid, quads, reinterpret_cast<const Quad*>(table.get())};
  LevelStore store;
  for (int j = 1; j < params.pyramid; ++j) {
    p.intensity[j] = store.add<float>(image, j, 1);
    p.stack[j] = store.add<Quad>(image, j, quads);
    if (j > 1) p.collapsed[j] = store.add<float>(image, j, 1);
  }
  return [p, table, store, beta = static_cast<float>(params.beta)](
             Inputs inputs, Outputs outputs, Context& on) { filter(p, beta, inputs, outputs, on); };
}

const Registration registration = cuda::register_variant(
    local_laplacian_suite(), {.name = "fused_levels",
                              .idea = "Level 0 is fused into its neighbours through shared memory, "
                                      "and the coarse levels share one launch.",
                              .prepare = prepare});

}  // namespace
}  // namespace pixbench::cuda
