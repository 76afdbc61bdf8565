#include "variants/histogram/cuda_bins.h"

namespace pixbench::cuda {
namespace {

constexpr int block_width = 32;
constexpr int block_height = 8;
constexpr int tile_side = 128;
constexpr int most_shared_bins = 48 * 1024 / 4;

/// If `shared_bins` is 0, this counts directly in the output.
template <class T>
__global__ void count(Planes<const T> input, Planes<unsigned> counts, Tiling tiling, Bins bins,
                      int shared_bins) {
  const Tiling::Corner corner = tiling.corner();
  unsigned* totals = counts.row(0, corner.plane);
  unsigned* own = shared_bins > 0 ? shared_memory<unsigned>() : totals;
  for_each_in_block(shared_bins, 1, [&](int bin, int) { own[bin] = 0; });
  __syncthreads();
  for (int y = corner.y + thread_y(); y < min(corner.y + tile_side, input.height);
       y += block_height) {
    for (int x = corner.x + thread_x(); x < min(corner.x + tile_side, input.width);
         x += block_width) {
      atomicAdd(&own[bins(input.row(y, corner.plane)[x])], 1U);
    }
  }
  __syncthreads();
  for_each_in_block(shared_bins, 1, [&](int bin, int) {
    if (own[bin] != 0) atomicAdd(&totals[bin], own[bin]);
  });
}

Prepared prepare(const Shapes& shapes, const HistogramParams& params, Context& /*context*/) {
  const Tiling tiling(shapes.inputs[0], tile_side, tile_side);
  const int shared_bins = params.bins <= most_shared_bins ? params.bins : 0;
  return with_sample_type(shapes.type, [&]<class T>(T) -> Kernel {
    return [=](Inputs inputs, Outputs outputs, Context& context) {
      clear_counts(outputs[0], context);
      launch(context,
             {tiling.blocks, dim3(block_width, block_height), shared_bins * sizeof(unsigned)},
             count<T>, Planes<const T>(inputs[0]), Planes<unsigned>(outputs[0]), tiling,
             Bins(params), shared_bins);
    };
  });
}

const Registration registration = cuda::register_variant(
    histogram_suite(),
    {.name = "shared_counters",
     .idea = "Each block counts a tile in shared memory, and adds its counts to the output.",
     .role = Role::baseline,
     .prepare = prepare});

}  // namespace
}  // namespace pixbench::cuda
