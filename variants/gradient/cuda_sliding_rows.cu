#include "suites/gradient.h"
#include "variants/cuda_support.h"

namespace pixbench::cuda {
namespace {

constexpr int run = 4;
constexpr int rows_per_thread = 8;
constexpr int block_height = 4;
using Run = Pack<float, run>;

/// At an end of an axis, the nearest pixel is the pixel itself, which is one step away and not two.
__device__ float scale_at(int i, int pixels) { return i == 0 || i == pixels - 1 ? 1.0F : 0.5F; }

__global__ void __launch_bounds__(warp_lanes* block_height, 4)
    gradients(Planes<const float> input, Planes<float> dx, Planes<float> dy, Tiling tiling) {
  const Tiling::Corner corner = tiling.corner();
  const int x = corner.x + thread_x() * run;
  const int top = corner.y + thread_y() * rows_per_thread;
  if (top >= input.height) return;

  Run rows[rows_per_thread + 2];
  load_rows(input, x, top - 1, corner.plane, rows);
  // The lanes at the ends of a warp have no neighbour to take a pixel from.
  const bool is_first = thread_x() == 0;
  const bool is_last = thread_x() == warp_lanes - 1;
  float outer[rows_per_thread] = {};
  if (is_first || is_last) {
#pragma unroll
    for (int j = 0; j < rows_per_thread; ++j)
      outer[j] = input.nearest(is_first ? x - 1 : x + run, top + j, corner.plane);
  }

#pragma unroll
  for (int j = 0; j < rows_per_thread; ++j) {
    const Run& middle = rows[j + 1];
    const float from_left = __shfl_up_sync(whole_warp, middle.get(run - 1), 1);
    const float from_right = __shfl_down_sync(whole_warp, middle.get(0), 1);
    const float before = is_first ? outer[j] : from_left;
    const float after = is_last ? outer[j] : from_right;
    Run across{};
    Run down{};
#pragma unroll
    for (int i = 0; i < run; ++i) {
      across.set(i, scale_at(x + i, input.width) * ((i == run - 1 ? after : middle.get(i + 1)) -
                                                    (i == 0 ? before : middle.get(i - 1))));
      down.set(i, scale_at(top + j, input.height) * (rows[j + 2].get(i) - rows[j].get(i)));
    }
    if (top + j < input.height) {
      across.store(dx.row(top + j, corner.plane), x, input.width);
      down.store(dy.row(top + j, corner.plane), x, input.width);
    }
  }
}

Prepared prepare(const Shapes& shapes, const NoParams& /*params*/, Context& /*context*/) {
  const Tiling tiling(shapes.inputs[0], warp_lanes * run, block_height * rows_per_thread);
  return [tiling](Inputs inputs, Outputs outputs, Context& context) {
    launch(context, {tiling.blocks, dim3(warp_lanes, block_height)}, gradients,
           Planes<const float>(inputs[0]), Planes<float>(outputs[0]), Planes<float>(outputs[1]),
           tiling);
  };
}

const Registration registration = cuda::register_variant(
    gradient_suite(), {.name = "sliding_rows",
                       .idea = "Each thread takes four pixels down eight rows, with 16-byte loads "
                               "and stores, and its neighbours from shuffles.",
                       .prepare = prepare});

}  // namespace
}  // namespace pixbench::cuda
