// A block computes the responses of its tile and of a border around it in shared memory, and finds
// the corners there. A pixel's sum goes from the middle row outwards, and stops at the threshold.

#include "suites/susan.h"
#include "variants/cuda_support.h"

namespace pixbench::cuda {
namespace {

constexpr int tile_width = 128;
constexpr int tile_height = 32;
constexpr int block_threads = 256;
constexpr int longest_reach = 8;
using Bytes = Pack<std::uint8_t, 16>;
constexpr int margin = 16;

struct Disc {
  int reach, threshold;
  /// How far the disc reaches to each side, in the rows from the middle one on.
  int half_widths[longest_reach + 1];
  std::uint8_t weights[256];
};

struct alignas(16) Tile {
  std::uint8_t pixels[tile_height + 2 + 2 * longest_reach][tile_width + 2 * margin];
  std::uint16_t responses[tile_height + 2][tile_width + 2];
  std::uint8_t weights[256];
};

__global__ void __launch_bounds__(block_threads, 4)
    susan(Planes<const std::uint8_t> input, Planes<std::uint16_t> response,
          Planes<std::uint8_t> corners, Tiling tiling, const __grid_constant__ Disc disc) {
  Tile& tile = *shared_memory<Tile>();
  const Tiling::Corner corner = tiling.corner();
  const int halo = disc.reach + 1;
  tile.weights[thread_x()] = disc.weights[thread_x()];
  for_each_in_block((tile_width + 2 * margin) / 16, tile_height + 2 * halo, [&](int pack, int j) {
    Bytes::load(input.nearest_row(corner.y + j - halo, corner.plane), corner.x + 16 * pack - margin,
                input.width)
        .store_whole(&tile.pixels[j][std::ptrdiff_t{16} * pack]);
  });
  __syncthreads();

  const int width = min(tile_width, input.width - corner.x);
  const int height = min(tile_height, input.height - corner.y);
  for_each_in_block(width + 2, height + 2, [&](int i, int j) {
    // Outside the image, the nearest response repeats.
    const int x = clamped(corner.x + i - 1, 0, input.width - 1) - corner.x + margin;
    const int y = clamped(corner.y + j - 1, 0, input.height - 1) - corner.y + halo;
    const int centre = tile.pixels[y][x];
    int missing = disc.threshold;
    for (int turn = 0; turn <= 2 * disc.reach && missing > 0; ++turn) {
      const int distance = (turn + 1) / 2;
      const std::uint8_t* row = &tile.pixels[turn % 2 == 0 ? y + distance : y - distance][x];
      for (int k = -disc.half_widths[distance]; k <= disc.half_widths[distance]; ++k)
        missing -= tile.weights[abs(row[k] - centre)];
    }
    tile.responses[j][i] = max(missing, 0);
  });
  __syncthreads();

  for_each_in_block(ceil_div(width, 4), height, [&](int pack, int j) {
    Pack<std::uint16_t, 4> responses{};
    Pack<std::uint8_t, 4> are_corners{};
#pragma unroll
    for (int k = 0; k < 4; ++k) {
      const auto s = [&](int a, int b) -> int {
        return tile.responses[j + 1 + b][4 * pack + k + 1 + a];
      };
      const int own = s(0, 0);
      const auto beats_row = [&](int b) { return own > max(max(s(-1, b), s(0, b)), s(1, b)); };
      responses.set(k, own);
      are_corners.set(
          k, own > 0 && own > max(s(-1, 0), s(1, 0)) && beats_row(-1) && beats_row(1) ? 1 : 0);
    }
    responses.store(response.row(corner.y + j, corner.plane), corner.x + 4 * pack, input.width);
    are_corners.store(corners.row(corner.y + j, corner.plane), corner.x + 4 * pack, input.width);
  });
}

Prepared prepare(const Shapes& shapes, const SusanParams& params, Context& /*context*/) {
  Disc disc{params.radius - 1, 255 * params.g};
  for (int j = 0; j <= disc.reach; ++j) {
    for (int i = 0; i * i + j * j < params.radius * params.radius; ++i) disc.half_widths[j] = i;
  }
  std::copy_n(susan_weights(params.t).begin(), 256, disc.weights);
  const Tiling tiling(shapes.inputs[0], tile_width, tile_height);
  return [=](Inputs inputs, Outputs outputs, Context& context) {
    launch(context, {tiling.blocks, dim3(block_threads), sizeof(Tile)}, susan,
           Planes<const std::uint8_t>(inputs[0]), Planes<std::uint16_t>(outputs[0]),
           Planes<std::uint8_t>(outputs[1]), tiling, disc);
  };
}

const Registration registration = cuda::register_variant(
    susan_suite(), {.name = "shared_tile",
                    .idea = "Responses and corners in one launch, from a shared tile, with sums "
                            "that stop at the threshold.",
                    .prepare = prepare});

}  // namespace
}  // namespace pixbench::cuda
