// Each block steps through the planes along z. Each input plane of its tile is loaded into shared
// memory once, and added to the partial sums of all the output planes that depend on it. The sums
// stay in registers, and so does the next plane, whose loads are in flight during the sums.

#include <utility>

#include "suites/stencil.h"
#include "variants/cuda_support.h"

namespace pixbench::cuda {
namespace {

constexpr int tile_width = 64;
constexpr int tile_height = 16;
constexpr int thread_rows = 4;
constexpr int block_threads = tile_width * thread_rows;
/// A tap is fetched once for this many of a thread's outputs.
constexpr int outputs_per_thread = tile_height / thread_rows;

using Quad = Pack<float, 4>;
constexpr int quads_per_thread = ceil_div(
    (tile_width + 2 * Stencil::greatest_depth) / 4 * (tile_height + 2 * Stencil::greatest_depth),
    block_threads);

struct alignas(8) TileTap {
  int offset;
  float weight;
};

struct March {
  const TileTap* taps;
  /// The index of the first tap for each z offset, lowest first, followed by the total number of
  /// taps.
  int starts[2 * Stencil::greatest_depth + 2];
  /// The margin is the depth along x, rounded up to whole quads.
  int margin, depth_y;
  int planes, run_planes;
};

template <int DepthZ>
__global__ void __launch_bounds__(block_threads, 1)
    march(Planes<const float> input, Planes<float> output, Tiling tiling, March plan) {
  constexpr int reach = 2 * DepthZ + 1;
  const int pitch = tile_width + 2 * plan.margin;
  const int area = pitch * (tile_height + 2 * plan.depth_y);
  const int thread = thread_y() * tile_width + thread_x();
  const Tiling::Corner corner = tiling.corner();
  const int first = corner.plane * plan.run_planes;
  const int end = min(first + plan.run_planes, plan.planes);

  // Two tile buffers alternate, so that one barrier per plane is enough. The taps follow them.
  auto* tiles = shared_memory<float>();
  auto* taps = reinterpret_cast<TileTap*>(tiles + std::ptrdiff_t{2} * area);
  for (int t = thread; t < plan.starts[reach]; t += block_threads) taps[t] = plan.taps[t];

  Quad quads[quads_per_thread];
  const auto for_each_quad = [&](auto visit) {
#pragma unroll
    for (int k = 0; k < quads_per_thread; ++k) {
      if (const int place = 4 * (k * block_threads + thread); place < area) visit(quads[k], place);
    }
  };
  const auto fetch = [&](int z) {
    for_each_quad([&](Quad& quad, int place) {
      quad = Quad::load(input.nearest_row(corner.y - plan.depth_y + place / pitch,
                                          clamped(z, 0, plan.planes - 1)),
                        corner.x - plan.margin + place % pitch, input.width);
    });
  };
  fetch(first - DepthZ);

  // sums[k] belongs to the output that is k planes short of complete.
  float sums[reach][outputs_per_thread] = {};
  for (int z = first - DepthZ; z < end + DepthZ; ++z) {
    float* tile = tiles + static_cast<std::ptrdiff_t>((z & 1) * area);
    for_each_quad([&](const Quad& quad, int place) { quad.store_whole(tile + place); });
    __syncthreads();
    if (z + 1 < end + DepthZ) fetch(z + 1);

    const int own = thread_y() * pitch + thread_x();
#pragma unroll
    for (int k = 0; k < reach; ++k) {
      for (int t = plan.starts[reach - 1 - k]; t < plan.starts[reach - k]; ++t) {
        const TileTap tap = taps[t];
#pragma unroll
        for (int j = 0; j < outputs_per_thread; ++j)
          sums[k][j] += tap.weight * tile[own + j * thread_rows * pitch + tap.offset];
      }
    }
#pragma unroll
    for (int j = 0; j < outputs_per_thread; ++j) {
      const int x = corner.x + thread_x();
      const int y = corner.y + thread_y() + j * thread_rows;
      if (z - DepthZ >= first && output.holds(x, y)) output.row(y, z - DepthZ)[x] = sums[0][j];
#pragma unroll
      for (int k = 1; k < reach; ++k) sums[k - 1][j] = sums[k][j];
      sums[reach - 1][j] = 0;
    }
  }
}

template <int... DepthZ>
auto march_for(int depth_z, std::integer_sequence<int, DepthZ...> /*all*/) {
  return std::array{&march<DepthZ>...}[depth_z];
}

Prepared prepare(const Shapes& shapes, const StencilParams& params, Context& context) {
  const Stencil stencil = stencil_of(params);
  const auto [depth_x, depth_y, depth_z] = stencil.depth;
  const int margin = 4 * ceil_div(depth_x, 4);
  const int pitch = tile_width + 2 * margin;
  Shape runs = shapes.inputs[0];
  March plan{.margin = margin, .depth_y = depth_y, .planes = static_cast<int>(runs.planes)};

  std::vector<TileTap> taps;
  for (const Stencil::Tap& tap : stencil.taps) {
    taps.push_back({(tap.y + depth_y) * pitch + tap.x + margin, static_cast<float>(tap.weight)});
    std::fill(plan.starts + tap.z + depth_z + 1, std::end(plan.starts),
              static_cast<int>(taps.size()));
  }
  // This unused tap keeps the allocation from being empty.
  taps.push_back({});
  const std::shared_ptr<TileTap> device_taps = upload(taps, context);
  plan.taps = device_taps.get();

  // Each run of planes re-reads its ghost planes, so z is split only as far as needed to fill the
  // GPU.
  constexpr std::int64_t enough_blocks = 1024;
  const std::int64_t wanted_runs = ceil_div(
      enough_blocks, ceil_div(runs.width, tile_width) * ceil_div(runs.height, tile_height));
  plan.run_planes = std::max(static_cast<int>(ceil_div(runs.planes, wanted_runs)), 8 * depth_z);
  runs.planes = ceil_div(runs.planes, plan.run_planes);
  const Tiling tiling(runs, tile_width, tile_height);
  const Launch shape{
      tiling.blocks, dim3(tile_width, thread_rows),
      2 * sizeof(float) * pitch * (tile_height + 2 * depth_y) + sizeof(TileTap) * taps.size()};
  const auto kernel =
      march_for(depth_z, std::make_integer_sequence<int, Stencil::greatest_depth + 1>());
  allow_shared_bytes(kernel, shape.shared_bytes);
  return [=, kept = device_taps](Inputs inputs, Outputs outputs, Context& on) {
    launch(on, shape, kernel, Planes<const float>(inputs[0]), Planes<float>(outputs[0]), tiling,
           plan);
  };
}

const Registration registration = cuda::register_variant(
    stencil_suite(), {.name = "marching_tiles",
                      .idea = "A tile marches along z: each plane passes through shared memory "
                              "once, into sums in registers, while wide loads fetch the next.",
                      .prepare = prepare});

}  // namespace
}  // namespace pixbench::cuda
