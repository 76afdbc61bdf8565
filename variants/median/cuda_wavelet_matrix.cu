// The median by a two-dimensional wavelet matrix, after Moroto and Umetani (2022). It finds each
// median one bit at a time, from the highest.
//
// In row-major order, the rows that a window covers are one range of pixels. The pixels are stably
// partitioned by each bit of their keys in turn, and those that still match the median remain one
// range. The median's next bit is 0 if enough of the range's zeros lie in the window's columns. A
// second wavelet matrix, built on the column numbers, counts those zeros. The cost of a step does
// not depend on the radius.
//
// Each block filters one small patch after another, from start to end. The whole image therefore
// takes one launch, and a column number has few bits.

#include <algorithm>
#include <bit>

#include "variants/median/cuda_keys.h"
#include "variants/median/cuda_methods.h"
#include "variants/median/cuda_partition.h"

namespace pixbench::cuda {
namespace {

constexpr int smallest_patch_side = 127;
constexpr int most_column_bits = 10;
constexpr std::size_t most_shared_bytes = 40 << 10;
constexpr int blocks_per_multiprocessor = 2;
constexpr std::int64_t most_scratch_bytes = 1'000'000'000;

/// An element has a pixel's key in its high bits, and its column in the low 16 bits.
using Column = std::uint16_t;
constexpr int key_bit = 16;

/// The size of the parts of a plane that are filtered by themselves.
struct Patch {
  int width, height, radius;
  int key_bits, column_bits;

  [[nodiscard]] __host__ __device__ int padded_width() const { return width + 2 * radius; }
  [[nodiscard]] __host__ __device__ int elements() const {
    return padded_width() * (height + 2 * radius);
  }
  [[nodiscard]] __host__ __device__ int outputs() const { return width * height; }
  /// There is one level for the key's bit, and one for each bit of a column.
  [[nodiscard]] __host__ __device__ int words() const {
    return (column_bits + 1) * words_for(elements());
  }
};

/// One array for each block. Each starts on a sector.
template <class T>
struct PerBlock {
  T* all = nullptr;
  int size = 0;

  [[nodiscard]] __device__ T* own() const { return all + std::int64_t{blockIdx.x} * size; }
};

/// A search has the range of pixels that lie in a window's rows and match the median's bits found
/// so far, and the median's rank among those of them that are inside the window.
template <class Element>
struct Scratch {
  PerBlock<Element> elements, spare_elements;
  PerBlock<Column> columns, spare_columns;
  PerBlock<int> begins, ends, ranks;
  /// This is null if the words fit in shared memory.
  PerBlock<ZeroWord> words;
};

/// Maps a range through one partition, keeping either its ones or its zeros.
__device__ void narrow(const ZeroWord* words, int all_zeros, bool to_ones, int& begin, int& end) {
  const int zeros_before = count_zeros(words, begin);
  const int zeros_to_end = count_zeros(words, end);
  begin = to_ones ? all_zeros + begin - zeros_before : zeros_before;
  end = to_ones ? all_zeros + end - zeros_to_end : zeros_to_end;
}

template <class T>
__device__ void exchange(T*& a, T*& b) {
  T* const first = a;
  a = b;
  b = first;
}

/// The wavelet matrix of some elements' columns.
struct ColumnMatrix {
  ZeroWord* levels;
  int level_words, bits;
  /// This is in shared memory, and has each level's number of zeros.
  int* zeros;

  [[nodiscard]] __device__ ZeroWord* level(int bit) const {
    return levels + std::ptrdiff_t{bit} * level_words;
  }

  template <class Element>
  __device__ void build(const Element* elements, int count, Column* columns, Column* spare) const {
    for (int bit = bits - 1; bit >= 0; --bit) {
      Column* to = bit > 0 ? spare : nullptr;
      const int found = bit == bits - 1 ? partition_by_bit(elements, count, bit, level(bit), to)
                                        : partition_by_bit(columns, count, bit, level(bit), to);
      if (thread_x() == 0) zeros[bit] = found;
      exchange(columns, spare);
    }
    __syncthreads();
  }

  /// Counts the elements of [begin, end) that lie left of `column`.
  [[nodiscard]] __device__ int count_left_of(int column, int begin, int end) const {
    int count = 0;
    for (int bit = bits - 1; bit >= 0; --bit) {
      const bool is_one = (column >> bit & 1) != 0;
      const int before = end - begin;
      narrow(level(bit), zeros[bit], is_one, begin, end);
      count += is_one ? before - (end - begin) : 0;
    }
    return count;
  }
};

template <class Element>
__global__ void __launch_bounds__(partition_threads, blocks_per_multiprocessor)
    filter_patches(KeyReader input, KeyWriter output, Tiling patches, Patch patch,
                   Scratch<Element> scratch) {
  __shared__ int level_zeros[most_column_bits];
  const int pitch = patch.padded_width();
  const int side = 2 * patch.radius + 1;
  ZeroWord* key_words =
      scratch.words.all != nullptr ? scratch.words.own() : shared_memory<ZeroWord>();
  const int level_words = words_for(patch.elements());
  const ColumnMatrix matrix{key_words + level_words, level_words, patch.column_bits, level_zeros};
  Element* elements = scratch.elements.own();
  Element* spare = scratch.spare_elements.own();
  const auto for_each_search = [&](auto visit) {
    for_each_in_block(patch.width, patch.height, [&](int x, int y) {
      const int index = y * patch.width + x;
      visit(x, y, scratch.begins.own()[index], scratch.ends.own()[index],
            scratch.ranks.own()[index]);
    });
    __syncthreads();
  };

  for (std::int64_t number = blockIdx.x; number < patches.blocks; number += gridDim.x) {
    const Tiling::Corner corner = patches.corner_of(number);
    for_each_in_block(pitch, patch.height + side - 1, [&](int x, int y) {
      elements[y * pitch + x] = Element{input.nearest(corner.x + x - patch.radius,
                                                      corner.y + y - patch.radius, corner.plane)}
                                    << key_bit |
                                x;
    });
    for_each_search([&](int /*x*/, int y, int& begin, int& end, int& rank) {
      begin = y * pitch;
      end = (y + side) * pitch;
      rank = side * side / 2;
    });

    for (int bit = patch.key_bits - 1; bit >= 0; --bit) {
      const int all_zeros =
          partition_by_bit(elements, patch.elements(), key_bit + bit, key_words, spare);
      exchange(elements, spare);
      // The high bits of a patch's pixels are often all alike, and then no search changes.
      if (all_zeros == 0 || all_zeros == patch.elements()) continue;
      matrix.build(elements, all_zeros, scratch.columns.own(), scratch.spare_columns.own());
      for_each_search([&](int x, int /*y*/, int& begin, int& end, int& rank) {
        const int first = begin;
        const int last = end;
        const int zeros_begin = count_zeros(key_words, first);
        const int zeros_end = count_zeros(key_words, last);
        const int zeros = matrix.count_left_of(x + side, zeros_begin, zeros_end) -
                          matrix.count_left_of(x, zeros_begin, zeros_end);
        const int wanted = rank;
        const bool is_one = wanted >= zeros;
        rank = is_one ? wanted - zeros : wanted;
        begin = is_one ? all_zeros + first - zeros_begin : zeros_begin;
        end = is_one ? all_zeros + last - zeros_end : zeros_end;
      });
    }

    // After the last bit, every key in a search's range equals the median.
    for_each_search([&](int x, int y, const int& begin, const int& /*end*/, const int& /*rank*/) {
      output.put(corner.x + x, corner.y + y, corner.plane, elements[begin] >> key_bit);
    });
  }
}

/// A patch is at least twice as wide as its padding, and the patches divide the image evenly.
Patch patch_for(const Shape& image, int radius) {
  const int padded =
      std::max(smallest_patch_side, static_cast<int>(std::bit_ceil(4U * radius + 2)) - 1);
  const auto even_side = [&](std::int64_t whole) {
    return static_cast<int>(ceil_div(whole, ceil_div(whole, padded - 2 * radius)));
  };
  Patch patch{even_side(image.width), even_side(image.height), radius,
              static_cast<int>(8 * pixel_bytes(image.type))};
  patch.column_bits = static_cast<int>(std::bit_width(static_cast<unsigned>(patch.padded_width())));
  return patch;
}

template <class Element>
Kernel filter_with(const Shape& image, int radius, Context& context) {
  const Patch patch = patch_for(image, radius);
  const Tiling patches(image, patch.width, patch.height);
  const std::size_t word_bytes = sizeof(ZeroWord) * patch.words();
  const bool words_are_shared = word_bytes <= most_shared_bytes;
  const auto block_bytes = static_cast<std::int64_t>(
      2 * (sizeof(Element) + sizeof(Column)) * patch.elements() +
      3 * sizeof(int) * patch.outputs() + (words_are_shared ? 0 : word_bytes));
  const std::int64_t blocks = std::min(
      {patches.blocks, most_scratch_bytes / block_bytes,
       std::int64_t{blocks_per_multiprocessor} * device_attribute(cudaDevAttrMultiProcessorCount)});
  context.set_counter("scratch_bytes", static_cast<double>(blocks * block_bytes));

  Scratch<Element> scratch;
  std::vector<std::shared_ptr<void>> memory;
  const auto take = [&]<class T>(PerBlock<T>& array, int size) {
    array.size = warp_lanes * ceil_div(size, warp_lanes);
    array.all = static_cast<T*>(memory.emplace_back(allocate<T>(blocks * array.size)).get());
  };
  for (auto* array : {&scratch.elements, &scratch.spare_elements}) take(*array, patch.elements());
  for (auto* array : {&scratch.columns, &scratch.spare_columns}) take(*array, patch.elements());
  for (auto* array : {&scratch.begins, &scratch.ends, &scratch.ranks})
    take(*array, patch.outputs());
  if (!words_are_shared) take(scratch.words, patch.words());
  return [=, kept = memory](Inputs inputs, Outputs outputs, Context& on) {
    launch(on, {blocks, dim3(partition_threads), words_are_shared ? word_bytes : 0},
           filter_patches<Element>, KeyReader(inputs[0]), KeyWriter(outputs[0]), patches, patch,
           scratch);
  };
}

const Registration registration = cuda::register_variant(
    median_suite(), {.name = "wavelet_matrix",
                     .idea = "Finds each median bit by bit in a wavelet matrix, which each block "
                             "builds for a patch of its own, with ballots.",
                     .prepare = prepare_wavelet_matrix});

}  // namespace

Prepared prepare_wavelet_matrix(const Shapes& shapes, const MedianParams& params,
                                Context& context) {
  if (params.radius <= largest_register_radius)
    return Decline{"it is for radii past those of register_networks"};
  return (shapes.type == PixelType::f32
              ? filter_with<std::uint64_t>
              : filter_with<unsigned>)(shapes.inputs[0], params.radius, context);
}

}  // namespace pixbench::cuda
