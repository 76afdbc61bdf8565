#include "variants/median/cuda_methods.h"
#include "variants/median/cuda_networks.h"
#include "variants/median/networks/line_tile.h"

namespace pixbench::cuda {
namespace {

constexpr int block_width = warp_lanes;
constexpr int block_height = 4;

/// Two vertically adjacent pixels in the 16-bit halves of a register. A u8 pixel is duplicated in
/// both bytes of its half.
struct TwoRows {
  unsigned halves;
  friend __device__ TwoRows min(TwoRows a, TwoRows b) { return {__vminu2(a.halves, b.halves)}; }
  friend __device__ TwoRows max(TwoRows a, TwoRows b) { return {__vmaxu2(a.halves, b.halves)}; }
};

struct OneRow {
  float value;
  friend __device__ OneRow min(OneRow a, OneRow b) { return {fminf(a.value, b.value)}; }
  friend __device__ OneRow max(OneRow a, OneRow b) { return {fmaxf(a.value, b.value)}; }
};

/// The outputs of one thread.
template <class T>
struct Patch {
  static constexpr int width = sizeof(T) == 4 ? 4 : 8;
  static constexpr int height = sizeof(T) == 4 ? 1 : 2;
  using Row = Pack<T, width>;
  using Value = std::conditional_t<sizeof(T) == 4, OneRow, TwoRows>;
};

/// A patch's input rows in registers, each with the words that hold its halo on either side.
/// All lanes of a warp must construct theirs together.
template <class T, int R>
class Neighbourhood {
 public:
  __device__ Neighbourhood(const Planes<const T>& input, int x, int y, int plane) {
#pragma unroll
    for (int j = 0; j < rows; ++j) {
      const T* row = input.nearest_row(y + j - R, plane);
      const auto middle = Patch<T>::Row::load(row, x, input.width);
#pragma unroll
      for (int k = 0; k < middle_words; ++k) words_[j][halo_words + k] = middle.words[k];
#pragma unroll
      for (int k = 0; k < halo_words; ++k) {
        // The lanes at the ends of a warp have no neighbour to take their halo from.
        const bool is_first = thread_x() == 0;
        const bool is_last = thread_x() == block_width - 1;
        const int end = x + (is_first ? k - halo_words : middle_words + k) * per_word;
        const unsigned loaded =
            is_first || is_last ? Word::load(row, end, input.width).words[0] : 0;
        const unsigned left =
            __shfl_up_sync(whole_warp, middle.words[middle_words - halo_words + k], 1);
        const unsigned right = __shfl_down_sync(whole_warp, middle.words[k], 1);
        words_[j][k] = is_first ? loaded : left;
        words_[j][halo_words + middle_words + k] = is_last ? loaded : right;
      }
    }
  }

  /// Sorts the window column at offset `i` from the patch's left edge. `i` starts at -R.
  __device__ __forceinline__ void sort_column(int i, typename Patch<T>::Value* sorted) const {
    const int word = (i + halo_words * per_word) / per_word;
    const unsigned place = (i + halo_words * per_word) % per_word;
    typename Patch<T>::Value column[2 * R + 1];
#pragma unroll
    for (int j = 0; j <= 2 * R; ++j) {
      if constexpr (sizeof(T) == 4) {
        column[j] = {__uint_as_float(words_[j][word])};
      } else {
        const unsigned bytes = sizeof(T) == 1 ? 0x4400 + place * 0x1111 : 0x5410 + place * 0x2222;
        column[j] = {__byte_perm(words_[j][word], words_[j + 1][word], bytes)};
      }
    }
    run_network(
        networks::SortLine<R>(), [&](int j) { return column[j]; },
        [&](int j, auto value) { sorted[j] = value; });
  }

 private:
  static constexpr int per_word = 4 / sizeof(T);
  static constexpr int halo_words = ceil_div(R, per_word);
  static constexpr int middle_words = Patch<T>::width / per_word;
  static constexpr int rows = 2 * R + Patch<T>::height;
  using Word = Pack<T, per_word>;

  unsigned words_[rows][middle_words + 2 * halo_words];
};

/// The windows of outputs 2t and 2t + 1 share R merged pairs of sorted columns, and each has one
/// more column of its own.
template <class T, int R>
__global__ void __launch_bounds__(block_width* block_height)
    median(Planes<const T> input, Planes<T> output, Tiling tiling) {
  using P = Patch<T>;
  constexpr int span = 2 * R + 1;
  const Tiling::Corner corner = tiling.corner();
  const int x = corner.x + thread_x() * P::width;
  const int y = corner.y + thread_y() * P::height;
  if (y >= input.height) return;

  const Neighbourhood<T, R> pixels(input, x, y, corner.plane);
  if (x >= input.width) return;
  typename P::Value columns[P::width + 2 * R][span];
  typename P::Value pairs[P::width / 2 + R - 1][2 * span];
  typename P::Row medians[P::height]{};
  pixels.sort_column(-R, columns[0]);
  pixels.sort_column(1 - R, columns[1]);
  // Columns and pairs are computed just before their first use, to keep few registers live.
#pragma unroll
  for (int pair = 0; pair < P::width / 2 + R - 1; ++pair) {
    pixels.sort_column(2 * pair + 2 - R, columns[2 * pair + 2]);
    pixels.sort_column(2 * pair + 3 - R, columns[2 * pair + 3]);
    run_network(
        networks::MergeLines<R>(),
        [&](int i) { return columns[2 * pair + 1 + i / span][i % span]; },
        [&](int i, auto value) { pairs[pair][i] = value; });
    const int t = pair - (R - 1);
    if (t < 0) continue;
    const auto sorted = [&](int i) {
      const int in_pairs = i - (span + 1) * span;
      return in_pairs < 0 ? columns[2 * t + i / span][i % span]
                          : pairs[t + in_pairs / (2 * span)][in_pairs % (2 * span)];
    };
    run_network(networks::FinishTile<R, 2>(), sorted, [&](int side, auto found) {
      if constexpr (P::height == 1) {
        medians[0].set(2 * t + side, found.value);
      } else {
        medians[0].set(2 * t + side, static_cast<T>(found.halves));
        medians[1].set(2 * t + side, static_cast<T>(found.halves >> 16));
      }
    });
  }
#pragma unroll
  for (int j = 0; j < P::height; ++j) {
    if (y + j < output.height) medians[j].store(output.row(y + j, corner.plane), x, output.width);
  }
}

template <class T, int R>
void run(Inputs inputs, Outputs outputs, Context& context) {
  const Tiling tiling(inputs[0].shape(), block_width * Patch<T>::width,
                      block_height * Patch<T>::height);
  launch(context, {tiling.blocks, dim3(block_width, block_height)}, median<T, R>,
         Planes<const T>(inputs[0]), Planes<T>(outputs[0]), tiling);
}

const Registration registration = cuda::register_variant(
    median_suite(), {.name = "register_networks",
                     .idea = "Min/max networks in registers that share sorted columns between "
                             "outputs, on two packed rows for u8 and u16.",
                     .prepare = prepare_register_networks});

}  // namespace

Prepared prepare_register_networks(const Shapes& shapes, const MedianParams& params,
                                   Context& context) {
  if (params.radius < 1 || params.radius > largest_register_radius)
    return Decline{"compiled only for radius 1, 2 and 3"};
  context.set_counter("min_max_per_pixel",
                      networks::LineTile(params.radius, 2).operations_per_pixel());
  return with_sample_type(shapes.type, [&]<class T>(T) -> Kernel {
    return params.radius == 1 ? run<T, 1> : (params.radius == 2 ? run<T, 2> : run<T, 3>);
  });
}

}  // namespace pixbench::cuda
