#include "suites/median.h"
#include "variants/cuda_support.h"

namespace pixbench::cuda {
namespace {

constexpr int side = 16;

/// Tests each value of the window as the median, skipping those that an earlier test ruled out.
template <class T, int R>
__device__ T select_median(const T* window) {
  constexpr int span = 2 * R + 1;
  const auto at = [&](int i) { return window[i / span * (side + 2 * R) + i % span]; };
  bool has_floor = false;
  bool has_ceiling = false;
  T too_low{};
  T too_high{};
  for (int tried = 0; tried < span * span; ++tried) {
    const T candidate = at(tried);
    if ((has_floor && candidate <= too_low) || (has_ceiling && candidate >= too_high)) continue;
    int below = 0;
    int above = 0;
#pragma unroll
    for (int i = 0; i < span * span; ++i) {
      below += at(i) < candidate ? 1 : 0;
      above += at(i) > candidate ? 1 : 0;
    }
    if (below > span * span / 2) {
      has_ceiling = true;
      too_high = candidate;
    } else if (above > span * span / 2) {
      has_floor = true;
      too_low = candidate;
    } else {
      return candidate;
    }
  }
  return {};
}

template <class T, int R>
__global__ void median(Planes<const T> input, Planes<T> output, Tiling tiling) {
  constexpr int span = side + 2 * R;
  T* tile = shared_memory<T>();
  const Tiling::Corner corner = tiling.corner();
  for_each_in_block(span, span, [&](int i, int j) {
    tile[j * span + i] = input.nearest(corner.x + i - R, corner.y + j - R, corner.plane);
  });
  __syncthreads();
  const int x = corner.x + thread_x();
  const int y = corner.y + thread_y();
  if (output.holds(x, y))
    output.row(y, corner.plane)[x] = select_median<T, R>(tile + thread_y() * span + thread_x());
}

template <class T, int R>
void run(Inputs inputs, Outputs outputs, Context& context) {
  const Tiling tiling(inputs[0].shape(), side, side);
  launch(context, {tiling.blocks, dim3(side, side), sizeof(T) * (side + 2 * R) * (side + 2 * R)},
         median<T, R>, Planes<const T>(inputs[0]), Planes<T>(outputs[0]), tiling);
}

Prepared prepare(const Shapes& shapes, const MedianParams& params, Context& /*context*/) {
  if (params.radius < 1 || params.radius > 3) return Decline{"compiled only for radius 1, 2 and 3"};
  return with_sample_type(shapes.type, [&]<class T>(T) -> Kernel {
    return params.radius == 1 ? run<T, 1> : (params.radius == 2 ? run<T, 2> : run<T, 3>);
  });
}

const Registration registration = cuda::register_variant(
    median_suite(),
    {.name = "shared_tile",
     .idea = "Each thread selects its pixel's median by counting, from a 16x16 shared tile.",
     .role = Role::baseline,
     .prepare = prepare});

}  // namespace
}  // namespace pixbench::cuda
