#include "suites/sobel.h"
#include "variants/cuda_support.h"

namespace pixbench::cuda {
namespace {

constexpr int rows_per_thread = 8;
constexpr int block_width = warp_lanes;
constexpr int block_height = 4;

/// The number of pixels in one 16-byte store.
template <class Out>
constexpr int run_length = 16 / sizeof(Out);

/// One input row's contribution to the gradients of the three output rows that read it.
template <class Sum, int N>
struct RowTerms {
  Sum across[N];
  Sum smooth[N];
};

/// The pixels beside a pack come from the neighbouring lanes. For the first and the last lane of a
/// warp, one of them is `outer`.
template <class Sum, int N, class In>
__device__ RowTerms<Sum, N> terms_of(const Pack<In, N>& pack, Sum outer) {
  const Sum from_left = __shfl_up_sync(whole_warp, Sum{pack.get(N - 1)}, 1);
  const Sum from_right = __shfl_down_sync(whole_warp, Sum{pack.get(0)}, 1);
  const Sum before = thread_x() == 0 ? outer : from_left;
  const Sum after = thread_x() == warp_lanes - 1 ? outer : from_right;
  RowTerms<Sum, N> terms;
#pragma unroll
  for (int i = 0; i < N; ++i) {
    const Sum left = i == 0 ? before : pack.get(i - 1);
    const Sum right = i == N - 1 ? after : pack.get(i + 1);
    terms.across[i] = right - left;
    terms.smooth[i] = left + 2 * pack.get(i) + right;
  }
  return terms;
}

template <class In, class Out>
__global__ void __launch_bounds__(block_width* block_height)
    gradients(Planes<const In> input, Planes<Out> dx, Planes<Out> dy, Tiling tiling) {
  constexpr int n = run_length<Out>;
  using Sum = decltype(Out{} + Out{});
  const Tiling::Corner corner = tiling.corner();
  const int x = corner.x + thread_x() * n;
  const int top = corner.y + thread_y() * rows_per_thread;
  if (top >= input.height) return;

  Pack<In, n> packs[rows_per_thread + 2];
  Sum outer[rows_per_thread + 2] = {};
  load_rows(input, x, top - 1, corner.plane, packs);
  if (thread_x() == 0 || thread_x() == warp_lanes - 1) {
#pragma unroll
    for (int row = 0; row < rows_per_thread + 2; ++row)
      outer[row] = input.nearest(thread_x() == 0 ? x - 1 : x + n, top + row - 1, corner.plane);
  }

  auto above = terms_of(packs[0], outer[0]);
  auto middle = terms_of(packs[1], outer[1]);
#pragma unroll
  for (int row = 0; row < rows_per_thread; ++row) {
    const int y = top + row;
    const auto below = terms_of(packs[row + 2], outer[row + 2]);
    Pack<Out, n> horizontal{};
    Pack<Out, n> vertical{};
#pragma unroll
    for (int i = 0; i < n; ++i) {
      horizontal.set(i, static_cast<Out>(above.across[i] + 2 * middle.across[i] + below.across[i]));
      vertical.set(i, static_cast<Out>(below.smooth[i] - above.smooth[i]));
    }
    if (y < input.height) {
      horizontal.store(dx.row(y, corner.plane), x, input.width);
      vertical.store(dy.row(y, corner.plane), x, input.width);
    }
    above = middle;
    middle = below;
  }
}

template <class In, class Out>
void run(Inputs inputs, Outputs outputs, Context& context) {
  const Tiling tiling(inputs[0].shape(), block_width * run_length<Out>,
                      block_height * rows_per_thread);
  launch(context, {tiling.blocks, dim3(block_width, block_height)}, gradients<In, Out>,
         Planes<const In>(inputs[0]), Planes<Out>(outputs[0]), Planes<Out>(outputs[1]), tiling);
}

Prepared prepare(const Shapes& shapes, const NoParams& /*params*/, Context& /*context*/) {
  return shapes.type == PixelType::u8 ? run<std::uint8_t, std::int16_t> : run<float, float>;
}

const Registration registration = cuda::register_variant(
    sobel_suite(), {.name = "sliding_rows",
                    .idea = "Each thread slides a run of pixels down eight rows, with wide loads, "
                            "16-byte stores and its neighbours from shuffles.",
                    .prepare = prepare});

}  // namespace
}  // namespace pixbench::cuda
