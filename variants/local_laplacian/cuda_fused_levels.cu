// The local Laplacian filter without its three finest levels in global memory, where they would
// cost more traffic than the images themselves. The first launch goes from the input to level 3,
// through shared memory. The last computes levels 1 and 2 again, for the layers that its tile
// needs, and collapses them into the output.

#include "variants/local_laplacian/cuda_coarse_levels.h"
#include "variants/local_laplacian/cuda_fine_tile.h"

namespace pixbench::cuda {
namespace {

constexpr int level_3_width = FineTile::width / 8;
constexpr int level_3_height = FineTile::height / 8;

struct Unchanged {
  __device__ float operator()(float luma) const { return luma; }
};

/// Calls `visit(slot, x, y)` for this thread's positions among those from (-1, -1) on. `slot` is a
/// constant once the loop is unrolled, and so can index registers.
template <int Columns, int Rows>
struct Owned {
  /// With an even step, a thread's addresses differ by constants, which saves many registers.
  static constexpr int row_step = FineTile::threads / Columns / 2 * 2;
  static constexpr int slots = ceil_div(Rows, row_step);

  template <class Visit>
  __device__ static void for_each(Visit visit) {
    const int first_row = thread_x() / Columns;
#pragma unroll
    for (int slot = 0; slot < slots; ++slot) {
      if (const int row = first_row + slot * row_step; first_row < row_step && row < Rows)
        visit(slot, thread_x() % Columns - 1, row - 1);
    }
  }
};
using Level1 = Owned<FineTile::width / 2 + 2, FineTile::height / 2 + 2>;
using Level2 = Owned<FineTile::level_2_columns, FineTile::level_2_rows>;

/// The tiles start at column -3 of level 3, so that their rows of the input start on a sector.
__global__ void __launch_bounds__(FineTile::threads, 2)
    make_level_3(Planes<const std::uint16_t> input, const __grid_constant__ Pyramids p,
                 Tiling tiling) {
  auto& tile = *shared_memory<FineTile>();
  const Level<float>& level = p.stack[first_stored_level];
  const int left = tiling.corner().x - 3;
  const int top = tiling.corner().y - 2;
  for_each_in_block(FineTile::luma_packs, FineTile::luma_rows, [&](int pack, int row) {
    // The last tiles reach past the level, and those rows affect no stored value.
    if (row < 8 * (level.last_y - top + 1) + 14) {
      tile.load_luma(input, 8 * left, 8 * top, pack, row);
    } else {
      tile.luma[row][pack] = float4{};
    }
  });
  __syncthreads();

  for (int layer = 0; layer <= p.intensity_layer(); ++layer) {
    if (layer == p.intensity_layer()) {
      tile.make_level_1(Unchanged(), Tones::gray_per_luma);
    } else {
      tile.make_level_1(Remap{p.tones.index_scale, layer}, p.gain);
    }
    __syncthreads();
    Level2::for_each(
        [&](int /*slot*/, int x, int y) { tile.at_level_2(x, y) = tile.down_to_level_2(x, y); });
    __syncthreads();
    for_each_in_block(level_3_width, level_3_height, [&](int x, int y) {
      if (left + x >= -2 && left + x <= level.last_x && top + y <= level.last_y)
        level(left + x, top + y, layer) = tile.down_to_level_3(x, y);
    });
  }
}

struct FinishingTile {
  FineTile fine;
  float level_3[level_3_height + 2][level_3_width + 2];
  /// Bit k is set if a pixel of the tile or its margin lies between intensity levels k and k + 1.
  unsigned layers;
};
static_assert(sizeof(FinishingTile) <= portable_shared_bytes);

/// One thread's part in the last launch. It owns 4x4 pixels of the output, and some of levels 1 and
/// 2, and keeps the blended Laplacians of all those in registers.
class TileFinisher {
 public:
  __device__ TileFinisher(const Pyramids& p, const Tiling::Corner& corner)
      : p_(p),
        tile_(*shared_memory<FinishingTile>()),
        fine_(tile_.fine),
        left_(corner.x),
        top_(corner.y) {}

  __device__ void load(const Planes<const std::uint16_t>& input) {
    if (thread_x() == 0) tile_.layers = 0;
    unsigned layers = 0;
    const auto note = [&](const float4& lumas) {
      layers |= 1U << p_.tones.layer_below(Tones::gray_per_luma * fminf(fminf(lumas.x, lumas.y),
                                                                        fminf(lumas.z, lumas.w))) |
                1U << p_.tones.layer_below(Tones::gray_per_luma *
                                           fmaxf(fmaxf(lumas.x, lumas.y), fmaxf(lumas.z, lumas.w)));
    };
    Channel blue[4];
    load_rows(input, left_ + 4 * column(), top_ + 4 * row(), 0, red_);
    load_rows(input, left_ + 4 * column(), top_ + 4 * row(), 1, green_);
    load_rows(input, left_ + 4 * column(), top_ + 4 * row(), 2, blue);
    for_each_in_block(FineTile::width / 4, 14, [&](int i, int j) {
      note(fine_.load_luma(input, left_, top_, 2 + i, j < 7 ? j : FineTile::height + j));
    });
    for_each_in_block(4, FineTile::luma_rows, [&](int i, int j) {
      note(fine_.load_luma(input, left_, top_, i < 2 ? i : FineTile::width / 4 + i, j));
    });
#pragma unroll
    for (int j = 0; j < 4; ++j)
      note(fine_.put_luma(2 + column(), 7 + 4 * row() + j, red_[j], green_[j], blue[j]));
    for (int step = 1; step < warp_lanes; step *= 2)
      layers |= __shfl_xor_sync(whole_warp, layers, step);
    __syncthreads();
    if (column() == 0) atomicOr(&tile_.layers, layers);
  }

  __device__ void find_intensities() {
    fine_.make_level_1(Unchanged(), Tones::gray_per_luma);
    __syncthreads();
    Level1::for_each([&](int slot, int x, int y) {
      sums_1_[slot] = p_.constant_term(1, intensities_1_[slot] = fine_.at_level_1(x, y));
    });
    Level2::for_each([&](int slot, int x, int y) {
      sums_2_[slot] = p_.constant_term(2, intensities_2_[slot] = fine_.down_to_level_2(x, y));
    });
    __syncthreads();
  }

  /// A coarse pixel's intensity lies between those of the fine ones, so no other layer has a share.
  __device__ void add_layers() {
    const int last = p_.count > 1 ? warp_lanes - __clz(static_cast<int>(tile_.layers)) : -1;
    for (int k = __ffs(static_cast<int>(tile_.layers)) - 1; k <= last; ++k) add_layer(k);
  }

  __device__ void collapse() {
    load_level_3(p_.collapsed[first_stored_level], 0);
    __syncthreads();
    Level2::for_each(
        [&](int slot, int x, int y) { fine_.at_level_2(x, y) = sums_2_[slot] + up_level_3(x, y); });
    __syncthreads();
    Level1::for_each(
        [&](int slot, int x, int y) { fine_.at_level_1(x, y) = sums_1_[slot] + up_level_2(x, y); });
    __syncthreads();
    fine_.expand_level_1(column(), row(),
                         [&](int i, int j, float coarse) { sums_0_[j][i] += coarse; });
  }

  __device__ void write(const Planes<std::uint16_t>& output) const {
#pragma unroll
    for (int j = 0; j < 4; ++j) {
      const Pack<float, 4> lumas = own_lumas(j);
      Channel channels[3] = {};
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const float luma = lumas.get(i);
        const float gray = Tones::gray_per_luma * luma;
        const float remapped = p_.tones.blend(gray, [&](int k) {
          return Remap{p_.tones.index_scale, k}(luma);
        });
        const float gain = Tones::gain_of(
            sums_0_[j][i] + p_.gain * remapped + p_.beta * gray + p_.constant_term(0, gray), gray);
        channels[0].set(i, Tones::scaled(red_[j].get(i), gain));
        channels[1].set(i, Tones::scaled(green_[j].get(i), gain));
        channels[2].set(
            i, Tones::scaled(Tones::blue_of(luma, red_[j].get(i), green_[j].get(i)), gain));
      }
      const int y = top_ + 4 * row() + j;
#pragma unroll
      for (int c = 0; c < 3; ++c) {
        if (y < output.height)
          channels[c].store(output.row(y, c), left_ + 4 * column(), output.width);
      }
    }
  }

 private:
  __device__ static int column() { return thread_x() % warp_lanes; }
  __device__ static int row() { return thread_x() / warp_lanes; }

  [[nodiscard]] __device__ Pack<float, 4> own_lumas(int j) const {
    const float4 lumas = fine_.luma[7 + 4 * row() + j][2 + column()];
    return std::bit_cast<Pack<float, 4>>(lumas);
  }

  __device__ void load_level_3(const Level<float>& level, int layer) {
    for_each_in_block(level_3_width + 2, level_3_height + 2, [&](int i, int j) {
      tile_.level_3[j][i] =
          p_.count > first_stored_level ? level(left_ / 8 - 1 + i, top_ / 8 - 1 + j, layer) : 0.0F;
    });
  }

  [[nodiscard]] __device__ float up_level_3(int x, int y) const {
    return up([&](int i, int j) { return tile_.level_3[j + 1][i + 1]; }, x, y);
  }
  [[nodiscard]] __device__ float up_level_2(int x, int y) const {
    return up([&](int i, int j) { return fine_.at_level_2(i, j); }, x, y);
  }

  __device__ void add_layer(int k) {
    load_level_3(p_.stack[first_stored_level], k);
    fine_.make_level_1(Remap{p_.tones.index_scale, k}, p_.gain);
    __syncthreads();
    Level2::for_each([&](int slot, int x, int y) {
      const float value = fine_.at_level_2(x, y) =
          p_.count > 2 ? fine_.down_to_level_2(x, y) : 0.0F;
      sums_2_[slot] += p_.tones.share(intensities_2_[slot], k) * (value - up_level_3(x, y));
    });
    Pack<float, 4> lumas{};
    fine_.expand_level_1(column(), row(), [&](int i, int j, float coarse) {
      if (i == 0) lumas = own_lumas(j);
      sums_0_[j][i] -= p_.tones.share(Tones::gray_per_luma * lumas.get(i), k) * coarse;
    });
    __syncthreads();
    Level1::for_each([&](int slot, int x, int y) {
      const float share = p_.tones.share(intensities_1_[slot], k);
      if (share > 0) sums_1_[slot] += share * (fine_.at_level_1(x, y) - up_level_2(x, y));
    });
    __syncthreads();
  }

  const Pyramids& p_;
  FinishingTile& tile_;
  FineTile& fine_;
  int left_, top_;
  /// Blue follows from these and the luma, which saves its registers.
  Channel red_[4]{}, green_[4]{};
  float intensities_1_[Level1::slots]{}, intensities_2_[Level2::slots]{};
  float sums_0_[4][4]{}, sums_1_[Level1::slots]{}, sums_2_[Level2::slots]{};
};

__global__ void __launch_bounds__(FineTile::threads, 1)
    finish(Planes<const std::uint16_t> input, Planes<std::uint16_t> output,
           const __grid_constant__ Pyramids p, Tiling tiling) {
  TileFinisher finisher(p, tiling.corner());
  finisher.load(input);
  finisher.find_intensities();
  finisher.add_layers();
  finisher.collapse();
  finisher.write(output);
}

void filter(const Pyramids& p, Inputs inputs, Outputs outputs, const Context& context) {
  const Planes<const std::uint16_t> input(inputs[0]);
  if (p.count > first_stored_level) {
    Shape level = p.stack[first_stored_level].shape();
    ++level.width;
    const Tiling tiling(level, level_3_width, level_3_height);
    launch(context, {tiling.blocks, dim3(FineTile::threads), sizeof(FineTile)}, make_level_3, input,
           p, tiling);
    filter_coarse_levels(p, context);
  }
  const Tiling tiling({PixelType::u16, inputs[0].width, inputs[0].height}, FineTile::width,
                      FineTile::height);
  launch(context, {tiling.blocks, dim3(FineTile::threads), sizeof(FinishingTile)}, finish, input,
         Planes<std::uint16_t>(outputs[0]), p, tiling);
}

Prepared prepare(const Shapes& shapes, const LocalLaplacianParams& params, Context& /*context*/) {
  allow_shared_bytes(make_level_3, sizeof(FineTile));
  allow_shared_bytes(finish, sizeof(FinishingTile));
  Pyramids p{Tones(params), params.pyramid, static_cast<float>(params.beta),
             static_cast<float>(params.alpha / (params.levels - 1))};
  LevelStore store;
  for (int j = first_stored_level; j < params.pyramid; ++j) {
    p.stack[j] = store.add<float>(shapes.inputs[0], j, params.levels + 1);
    p.collapsed[j] = store.add<float>(shapes.inputs[0], j, 1);
  }
  return
      [p, store](Inputs inputs, Outputs outputs, Context& on) { filter(p, inputs, outputs, on); };
}

const Registration registration = cuda::register_variant(
    local_laplacian_suite(), {.name = "fused_levels",
                              .idea = "The three finest levels live only in shared memory, and are "
                                      "computed twice instead of stored.",
                              .prepare = prepare});

}  // namespace
}  // namespace pixbench::cuda
