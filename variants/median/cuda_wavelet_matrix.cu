// The median by a two-dimensional wavelet matrix, after Moroto and Umetani (2022). It finds each
// median one bit at a time, from the highest.
//
// In row-major order, the rows that a window covers are one range of pixels. The pixels are stably
// partitioned by each bit of their keys in turn, and those that still match the median remain one
// range. The median's next bit is 0 if enough of the range's zeros lie in the window's columns. A
// second wavelet matrix, built on the column numbers, counts those zeros. The cost of a step does
// not depend on the radius.

#include <bit>

#include "variants/median/cuda_keys.h"
#include "variants/median/cuda_methods.h"
#include "variants/median/cuda_partition.h"

namespace pixbench::cuda {
namespace {

// This size includes the padding. It needs 11 bits for a column number, and 220 MB.
constexpr Size largest_patch{2047, 3072};

/// A pixel's key in the high bits, and its column in the low 16 bits.
using Element = std::uint64_t;
using Column = std::uint16_t;
constexpr int key_bit = 16;

/// A part of a plane that is filtered by itself.
struct Patch {
  int x, y, plane, width, height, radius;

  [[nodiscard]] __host__ __device__ int padded_width() const { return width + 2 * radius; }
  [[nodiscard]] __host__ __device__ int elements() const {
    return padded_width() * (height + 2 * radius);
  }
  [[nodiscard]] __host__ __device__ int outputs() const { return width * height; }
  [[nodiscard]] int column_bits() const {
    return static_cast<int>(std::bit_width(static_cast<unsigned>(padded_width())));
  }
};

/// The range of pixels that lie in a window's rows and match the median's bits found so far.
struct Search {
  int begin, end;
  /// The median's rank among the pixels of the range that are inside the window.
  int rank;
};

/// Maps a range through one partition, keeping either its ones or its zeros.
__device__ void narrow(const ZeroWord* words, int all_zeros, bool to_ones, int& begin, int& end) {
  const int zeros_before = count_zeros(words, begin);
  const int zeros_to_end = count_zeros(words, end);
  begin = to_ones ? all_zeros + begin - zeros_before : zeros_before;
  end = to_ones ? all_zeros + end - zeros_to_end : zeros_to_end;
}

/// Counts the elements of [begin, end) that lie left of `column`. `levels` holds the `ZeroWord`s
/// for each bit of the column number, lowest bit first.
__device__ int count_left_of(int column, int begin, int end, const ZeroWord* levels, int bits,
                             int elements) {
  int count = 0;
  for (int bit = bits - 1; bit >= 0; --bit) {
    const ZeroWord* words = levels + std::ptrdiff_t{bit} * words_for(elements);
    const bool is_one = (column >> bit & 1) != 0;
    const int before = end - begin;
    narrow(words, count_zeros(words, elements), is_one, begin, end);
    if (is_one) count += before - (end - begin);
  }
  return count;
}

__global__ void begin_searches(KeyReader input, Patch patch, Element* elements, Search* searches) {
  const int pitch = patch.padded_width();
  const int side = 2 * patch.radius + 1;
  for_each_in_grid(patch.elements(), [&](int index) {
    const int x = index % pitch;
    const int y = index / pitch;
    elements[index] =
        Element{input.nearest(patch.x + x - patch.radius, patch.y + y - patch.radius, patch.plane)}
            << key_bit |
        x;
    if (x < patch.width && y < patch.height)
      searches[y * patch.width + x] = {y * pitch, (y + side) * pitch, side * side / 2};
  });
}

__global__ void decide_bit(Patch patch, const ZeroWord* key_words, const ZeroWord* column_levels,
                           int column_bits, Search* searches) {
  const int elements = patch.elements();
  for_each_in_grid(patch.outputs(), [&](int index) {
    Search search = searches[index];
    const auto zeros_left_of = [&](int column) {
      return count_left_of(column, count_zeros(key_words, search.begin),
                           count_zeros(key_words, search.end), column_levels, column_bits,
                           elements);
    };
    const int x = index % patch.width;
    const int zeros = zeros_left_of(x + 2 * patch.radius + 1) - zeros_left_of(x);
    const bool is_one = search.rank >= zeros;
    if (is_one) search.rank -= zeros;
    narrow(key_words, count_zeros(key_words, elements), is_one, search.begin, search.end);
    searches[index] = search;
  });
}

/// After the last bit, every key in a search's range equals the median.
__global__ void end_searches(Patch patch, const Element* elements, const Search* searches,
                             KeyWriter output) {
  for_each_in_grid(patch.outputs(), [&](int index) {
    output.put(patch.x + index % patch.width, patch.y + index / patch.width, patch.plane,
               elements[searches[index].begin] >> key_bit);
  });
}

class PatchFilter {
 public:
  explicit PatchFilter(const Patch& largest)
      : elements_(take<Element>(std::int64_t{2} * largest.elements())),
        columns_(take<Column>(std::int64_t{2} * largest.elements())),
        words_(take<ZeroWord>(std::int64_t{largest.column_bits() + 1} *
                              words_for(largest.elements()))),
        block_zeros_(take<unsigned>(blocks_for(largest.elements()).blocks)),
        searches_(take<Search>(largest.outputs())) {}

  [[nodiscard]] std::int64_t scratch_bytes() const { return bytes_; }

  void operator()(const ConstView& input, const View& output, const Patch& patch,
                  const Context& context) const {
    const int count = patch.elements();
    Element* elements = elements_.get();
    Element* spare = elements + count;
    ZeroWord* column_levels = words_.get() + words_for(count);
    launch(context, blocks_for(count), begin_searches, KeyReader(input), patch, elements,
           searches_.get());
    for (auto bit = static_cast<int>(8 * pixel_bytes(input.type)) - 1; bit >= 0; --bit) {
      partition_by_bit(context, elements, count, key_bit + bit, words_.get(), block_zeros_.get(),
                       spare);
      std::swap(elements, spare);
      index_columns(elements, patch, column_levels, context);
      launch(context, blocks_for(patch.outputs()), decide_bit, patch, words_.get(), column_levels,
             patch.column_bits(), searches_.get());
    }
    launch(context, blocks_for(patch.outputs()), end_searches, patch, elements, searches_.get(),
           KeyWriter(output));
  }

 private:
  template <class T>
  std::shared_ptr<T> take(std::int64_t count) {
    bytes_ += count * std::int64_t{sizeof(T)};
    return allocate<T>(count);
  }

  void index_columns(const Element* elements, const Patch& patch, ZeroWord* levels,
                     const Context& context) const {
    const int count = patch.elements();
    Column* columns = columns_.get();
    Column* spare = columns + count;
    const auto words_of = [&](int bit) { return levels + std::ptrdiff_t{bit} * words_for(count); };
    const int top_bit = patch.column_bits() - 1;
    partition_by_bit(context, elements, count, top_bit, words_of(top_bit), block_zeros_.get(),
                     columns);
    for (int bit = top_bit - 1; bit >= 0; --bit) {
      partition_by_bit(context, columns, count, bit, words_of(bit), block_zeros_.get(),
                       bit > 0 ? spare : nullptr);
      std::swap(columns, spare);
    }
  }

  std::int64_t bytes_ = 0;
  std::shared_ptr<Element> elements_;
  std::shared_ptr<Column> columns_;
  std::shared_ptr<ZeroWord> words_;
  std::shared_ptr<unsigned> block_zeros_;
  std::shared_ptr<Search> searches_;
};

const Registration registration = cuda::register_variant(
    median_suite(), {.name = "wavelet_matrix",
                     .idea = "Finds each median bit by bit in a wavelet matrix, at a cost that "
                             "grows only with the padding.",
                     .prepare = prepare_wavelet_matrix});

}  // namespace

Prepared prepare_wavelet_matrix(const Shapes& shapes, const MedianParams& params,
                                Context& context) {
  const int radius = params.radius;
  if (radius <= largest_register_radius)
    return Decline{"it is for radii past those of register_networks"};
  const Shape image = shapes.inputs[0];
  const auto even_side = [&](std::int64_t whole, std::int64_t padded) {
    return static_cast<int>(ceil_div(whole, ceil_div(whole, padded - std::int64_t{2} * radius)));
  };
  const Patch largest{0,
                      0,
                      0,
                      even_side(image.width, largest_patch.width),
                      even_side(image.height, largest_patch.height),
                      radius};
  const PatchFilter filter(largest);
  context.set_counter("scratch_bytes", static_cast<double>(filter.scratch_bytes()));
  return [=](Inputs inputs, Outputs outputs, Context& on) {
    for (Patch patch = largest; patch.plane < image.planes; ++patch.plane) {
      for (patch.y = 0; patch.y < image.height; patch.y += largest.height) {
        for (patch.x = 0; patch.x < image.width; patch.x += largest.width)
          filter(inputs[0], outputs[0], patch, on);
      }
    }
  };
}

}  // namespace pixbench::cuda
