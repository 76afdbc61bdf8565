#include "variants/cuda_support.h"
#include "variants/transpose/cuda_bits.h"

namespace pixbench::cuda {
namespace {

constexpr int block_width = 32;
constexpr int block_height = 8;

/// Pixels move as words of at least 32 bits, and a warp reads or writes whole 128-byte lines.
template <class T>
struct Geometry {
  static constexpr int per_word = sizeof(T) < 4 ? 4 / sizeof(T) : 1;
  static constexpr int side = sizeof(T) == 1 ? 128 : (sizeof(T) == 8 ? 32 : 64);
  static constexpr int words = side / per_word;
  using Word = Pack<T, per_word>;
  using Stored = typename Word::Vector;
  /// Output row r lies at (r % per_word, r / per_word), so that neither phase has bank conflicts.
  using Tile = Stored[per_word][words][words + 1];
};

/// Transposes the square of pixels that N words hold.
template <class T, int N>
__device__ void transpose_square(Pack<T, N>* square) {
  const auto exchange = [&](int a, int b, unsigned firsts, unsigned seconds) {
    const unsigned upper = square[a].words[0];
    const unsigned lower = square[b].words[0];
    square[a].words[0] = __byte_perm(upper, lower, firsts);
    square[b].words[0] = __byte_perm(upper, lower, seconds);
  };
  if constexpr (N == 4) {
    exchange(0, 1, 0x6240, 0x7351);
    exchange(2, 3, 0x6240, 0x7351);
    exchange(1, 3, 0x5410, 0x7632);
  }
  if constexpr (N > 1) exchange(0, N / 2, 0x5410, 0x7632);
}

template <class T>
__global__ void __launch_bounds__(block_width* block_height)
    transpose(Planes<const T> input, Planes<T> output, Tiling tiling, T flip) {
  using G = Geometry<T>;
  using Word = typename G::Word;
  auto& tile = *shared_memory<typename G::Tile>();
  const Tiling::Corner corner = tiling.corner();

  // Reads past the image are clamped, not skipped, so that all of them can be in flight at once.
  constexpr int squares = G::words / block_height;
  Word words[G::words / block_width][squares * G::per_word];
#pragma unroll
  for (int part = 0; part < G::words / block_width; ++part)
    load_rows(input, corner.x + (part * block_width + thread_x()) * G::per_word,
              corner.y + thread_y() * squares * G::per_word, corner.plane, words[part]);
#pragma unroll
  for (int part = 0; part < G::words / block_width; ++part) {
#pragma unroll
    for (int j = 0; j < squares; ++j) {
      Word* square = &words[part][j * G::per_word];
      transpose_square(square);
#pragma unroll
      for (int k = 0; k < G::per_word; ++k)
        tile[k][part * block_width + thread_x()][thread_y() * squares + j] =
            std::bit_cast<typename G::Stored>(square[k]);
    }
  }
  __syncthreads();

#pragma unroll
  for (int row = 0; row < G::side; row += block_height) {
#pragma unroll
    for (int column = 0; column < G::words; column += block_width) {
      const int i = column + thread_x();
      const int j = row + thread_y();
      const typename G::Stored stored = tile[j % G::per_word][j / G::per_word][i];
      auto word = std::bit_cast<Word>(stored);
      if constexpr (sizeof(T) == 8) word.set(0, word.get(0) ^ flip);
      if (corner.x + j < output.height)
        word.store(output.row(corner.x + j, corner.plane), corner.y + i * G::per_word,
                   output.width);
    }
  }
}

Prepared prepare(const Shapes& shapes, const TransposeParams& params, Context& /*context*/) {
  return with_pixel_bits(shapes.type, params, [&]<class T>(T, T flip) -> Kernel {
    const Tiling tiling(shapes.inputs[0], Geometry<T>::side, Geometry<T>::side);
    return [=](Inputs inputs, Outputs outputs, Context& context) {
      launch(context,
             {tiling.blocks, dim3(block_width, block_height), sizeof(typename Geometry<T>::Tile)},
             transpose<T>, Planes<const T>(inputs[0]), Planes<T>(outputs[0]), tiling, flip);
    };
  });
}

const Registration registration = cuda::register_variant(
    transpose_suite(),
    {.name = "wide_words",
     .idea = "Narrow pixels move as 32-bit words, transposed in registers on their "
             "way through a large shared tile.",
     .prepare = prepare});

}  // namespace
}  // namespace pixbench::cuda
