#include "variants/cuda_support.h"
#include "variants/transpose/cuda_bits.h"

namespace pixbench::cuda {
namespace {

constexpr int side = 32;
constexpr int block_height = 8;

/// The padding is one bank or one pixel wide, which puts the pixels of a column in different banks.
template <class T>
using Tile = T[side][side + ceil_div(4, sizeof(T))];

template <class T>
__global__ void transpose(Planes<const T> input, Planes<T> output, Tiling tiling, T flip) {
  auto& tile = *shared_memory<Tile<T>>();
  const Tiling::Corner corner = tiling.corner();
  const int i = thread_x();
  for (int j = thread_y(); j < side; j += block_height) {
    if (input.holds(corner.x + i, corner.y + j))
      tile[j][i] = input.row(corner.y + j, corner.plane)[corner.x + i];
  }
  __syncthreads();
  for (int j = thread_y(); j < side; j += block_height) {
    if (output.holds(corner.y + i, corner.x + j))
      output.row(corner.x + j, corner.plane)[corner.y + i] = tile[i][j] ^ flip;
  }
}

Prepared prepare(const Shapes& shapes, const TransposeParams& params, Context& /*context*/) {
  const Tiling tiling(shapes.inputs[0], side, side);
  return with_pixel_bits(shapes.type, params, [&]<class T>(T, T flip) -> Kernel {
    return [=](Inputs inputs, Outputs outputs, Context& context) {
      launch(context, {tiling.blocks, dim3(side, block_height), sizeof(Tile<T>)}, transpose<T>,
             Planes<const T>(inputs[0]), Planes<T>(outputs[0]), tiling, flip);
    };
  });
}

const Registration registration = cuda::register_variant(
    transpose_suite(), {.name = "padded_tile",
                        .idea = "A padded 32x32 shared tile, one pixel at a time.",
                        .role = Role::baseline,
                        .prepare = prepare});

}  // namespace
}  // namespace pixbench::cuda
