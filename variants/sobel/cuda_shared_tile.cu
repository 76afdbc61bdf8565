#include "suites/sobel.h"
#include "variants/cuda_support.h"

namespace pixbench::cuda {
namespace {

constexpr int side = 16;

template <class Out>
using Tile = Out[side + 2][side + 2];

template <class In, class Out>
__global__ void gradients(Planes<const In> input, Planes<Out> dx, Planes<Out> dy, Tiling tiling) {
  auto& tile = *shared_memory<Tile<Out>>();
  const Tiling::Corner corner = tiling.corner();
  for_each_in_block(side + 2, side + 2, [&](int i, int j) {
    tile[j][i] = input.nearest(corner.x + i - 1, corner.y + j - 1, corner.plane);
  });
  __syncthreads();

  const int x = corner.x + thread_x();
  const int y = corner.y + thread_y();
  if (!input.holds(x, y)) return;
  const auto p = [&](int i, int j) { return tile[thread_y() + 1 + j][thread_x() + 1 + i]; };
  dx.row(y, corner.plane)[x] =
      (p(1, -1) - p(-1, -1)) + 2 * (p(1, 0) - p(-1, 0)) + (p(1, 1) - p(-1, 1));
  dy.row(y, corner.plane)[x] =
      (p(-1, 1) - p(-1, -1)) + 2 * (p(0, 1) - p(0, -1)) + (p(1, 1) - p(1, -1));
}

template <class In, class Out>
void run(Inputs inputs, Outputs outputs, Context& context) {
  const Tiling tiling(inputs[0].shape(), side, side);
  launch(context, {tiling.blocks, dim3(side, side), sizeof(Tile<Out>)}, gradients<In, Out>,
         Planes<const In>(inputs[0]), Planes<Out>(outputs[0]), Planes<Out>(outputs[1]), tiling);
}

Prepared prepare(const Shapes& shapes, const NoParams& /*params*/, Context& /*context*/) {
  return shapes.type == PixelType::u8 ? run<std::uint8_t, std::int16_t> : run<float, float>;
}

const Registration registration = cuda::register_variant(
    sobel_suite(), {.name = "shared_tile",
                    .idea = "One thread a pixel, from a 16x16 shared tile with a halo.",
                    .role = Role::baseline,
                    .prepare = prepare});

}  // namespace
}  // namespace pixbench::cuda
