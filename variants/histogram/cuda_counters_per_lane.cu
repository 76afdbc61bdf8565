#include <algorithm>

#include "variants/histogram/cuda_bins.h"

namespace pixbench::cuda {
namespace {

constexpr int block_threads = 512;
constexpr int packs_in_flight = 2;
// Three blocks with this much shared memory fit on a multiprocessor. A table that needs more may
// use up to the GPU's limit per block.
constexpr int roomy_shared_bytes = 48 * 1024;

// Pixels are counted by key. When a block finishes, it maps its keys to bins.

/// A byte is its own key.
struct ByValue {
  Bins bins;
  [[nodiscard]] int keys() const { return 256; }
  [[nodiscard]] __device__ int key(int value) const { return value; }
  [[nodiscard]] __device__ int bin(int key) const { return bins(key); }
};

struct ByBin {
  Bins bins;
  [[nodiscard]] int keys() const { return bins.count; }
  template <class T>
  [[nodiscard]] __device__ int key(T value) const {
    return bins(value);
  }
  [[nodiscard]] __device__ int bin(int key) const { return key; }
};

/// Replaces the division with a multiplication. Rounding the factor up adds less than 2^-16 of a
/// bin, which moves no value into another bin as long as the range is at most 2^16.
struct ByScaledValue {
  static constexpr std::int64_t widest_range = 1 << 16;
  int count, first, range;
  std::uint64_t factor;

  explicit ByScaledValue(const Bins& bins)
      : count(bins.count),
        first(static_cast<int>(
            std::clamp<std::int64_t>(bins.first, -2 * widest_range, widest_range))),
        range(static_cast<int>(bins.range)),
        factor(ceil_div(std::int64_t{bins.count} << 32, bins.range)) {}

  [[nodiscard]] int keys() const { return count; }
  [[nodiscard]] __device__ int key(int value) const {
    return min(
        static_cast<int>(static_cast<unsigned>(clamped(value - first, 0, range)) * factor >> 32),
        count - 1);
  }
  [[nodiscard]] __device__ int bin(int key) const { return key; }
};

struct Tables {
  /// Keys below this are counted in shared memory, and the rest directly in the output.
  int shared_keys;
  /// The number of copies of the table. Lane l counts in copy l % copies. With 32 copies, no image
  /// causes bank conflicts.
  int copies;
  int blocks_per_plane;
  /// Packs lie at aligned addresses, so a row that starts between two may need one more.
  int row_packs;
};

/// `AllShared` says that every key is in shared memory, which is common and saves a test per pixel.
template <class T, class Keys, bool AllShared>
__global__ void __launch_bounds__(block_threads, 2)
    count(Planes<const T> input, Planes<unsigned> counts, Keys keys, Tables tables) {
  constexpr int n = 16 / sizeof(T);
  const int plane = static_cast<int>(blockIdx.x) / tables.blocks_per_plane;
  unsigned* totals = counts.row(0, plane);
  auto* table = shared_memory<unsigned>();
  for (int i = thread_x(); i < tables.shared_keys * tables.copies; i += block_threads) table[i] = 0;
  __syncthreads();

  unsigned* own_copy = table + (thread_x() & (tables.copies - 1));
  const auto add = [&](int key, unsigned amount) {
    if (AllShared || key < tables.shared_keys) {
      const int offset = key * tables.copies;
      atomicAdd(own_copy + offset, amount);
    } else {
      atomicAdd(totals + keys.bin(key), amount);
    }
  };
  // With few copies, the atomics would serialise on a flat image. Each thread therefore counts a
  // run of equal keys in a register first.
  int run_key = 0;
  unsigned run_length = 0;
  const auto tally = [&](T pixel) {
    const int key = keys.key(pixel);
    if (sizeof(T) == 1) return add(key, 1);
    if (key != run_key) {
      add(run_key, run_length);
      run_key = key;
      run_length = 0;
    }
    ++run_length;
  };

  // All the threads assigned to a plane step through its packs together, in row-major order.
  const int row_packs = tables.row_packs;
  const int first =
      static_cast<int>(blockIdx.x) % tables.blocks_per_plane * block_threads + thread_x();
  const int stride = tables.blocks_per_plane * block_threads;
  const int stride_x = stride % row_packs;
  const int stride_y = stride / row_packs;
  for (int column = first % row_packs, y = first / row_packs; y < input.height;) {
    Pack<T, n> packs[packs_in_flight];
    int starts[packs_in_flight];
#pragma unroll
    for (int k = 0; k < packs_in_flight; ++k) {
      const T* row = input.nearest_row(y, plane);
      starts[k] =
          y < input.height
              ? column * n - static_cast<int>(reinterpret_cast<std::uintptr_t>(row) / sizeof(T) % n)
              : input.width;
      packs[k] =
          starts[k] < input.width ? Pack<T, n>::load(row, starts[k], input.width) : Pack<T, n>{};
      column += stride_x;
      y += stride_y + (column >= row_packs ? 1 : 0);
      column -= column >= row_packs ? row_packs : 0;
    }
#pragma unroll
    for (int k = 0; k < packs_in_flight; ++k) {
#pragma unroll
      for (int i = 0; i < n; ++i) {
        if (static_cast<unsigned>(starts[k] + i) < static_cast<unsigned>(input.width))
          tally(packs[k].get(i));
      }
    }
  }
  if (run_length != 0) add(run_key, run_length);
  __syncthreads();

  for (int key = thread_x(); key < tables.shared_keys; key += block_threads) {
    unsigned sum = 0;
    // Each lane starts at a different copy, and so in a different bank.
    for (int copy = 0; copy < tables.copies; ++copy)
      sum += table[key * tables.copies + ((copy + key) & (tables.copies - 1))];
    if (sum != 0) atomicAdd(totals + keys.bin(key), sum);
  }
}

template <class T, class Keys>
Kernel counting_by(const Keys& keys, const Shape& image) {
  const int most_bytes = device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  Tables tables{std::min(keys.keys(), most_bytes / 4), 32};
  while (tables.copies > 1 && tables.shared_keys * tables.copies * 4 > roomy_shared_bytes)
    tables.copies /= 2;
  const int bytes = tables.shared_keys * tables.copies * 4;

  // Launch enough blocks to fill the GPU, but not so many that a block clears more counters than it
  // has pixels.
  const int resident = device_attribute(cudaDevAttrMultiProcessorCount) *
                       std::clamp(most_bytes / (bytes + 1024), 1, 4);
  const std::int64_t worthwhile =
      image.width * image.height / std::max(bytes / 4, 16 * block_threads);
  tables.blocks_per_plane =
      static_cast<int>(std::max<std::int64_t>(1, std::min(worthwhile, resident / image.planes)));

  const auto kernel =
      tables.shared_keys == keys.keys() ? count<T, Keys, true> : count<T, Keys, false>;
  allow_shared_bytes(kernel, bytes);
  return [=](Inputs inputs, Outputs outputs, Context& context) mutable {
    constexpr int n = 16 / sizeof(T);
    Planes<const T> input(inputs[0]);
    // A plane without padding is one long row, which has only two ends.
    if (input.row_stride == input.width && image.width * image.height < 1 << 30) {
      input.width *= input.height;
      input.height = 1;
    }
    const bool is_aligned = reinterpret_cast<std::uintptr_t>(input.data) % 16 == 0 &&
                            (input.row_stride | input.plane_stride) % n == 0;
    tables.row_packs = ceil_div(input.width + (is_aligned ? 0 : n - 1), n);
    clear_counts(outputs[0], context);
    launch(context,
           {tables.blocks_per_plane * image.planes, dim3(block_threads),
            static_cast<std::size_t>(bytes)},
           kernel, input, Planes<unsigned>(outputs[0]), keys, tables);
  };
}

Prepared prepare(const Shapes& shapes, const HistogramParams& params, Context& /*context*/) {
  const Bins bins(params);
  const Shape& image = shapes.inputs[0];
  if (shapes.type == PixelType::u8) return counting_by<std::uint8_t>(ByValue{bins}, image);
  if (shapes.type == PixelType::f32) return counting_by<float>(ByBin{bins}, image);
  if (bins.range > ByScaledValue::widest_range)
    return counting_by<std::uint16_t>(ByBin{bins}, image);
  return counting_by<std::uint16_t>(ByScaledValue(bins), image);
}

const Registration registration = cuda::register_variant(
    histogram_suite(), {.name = "counters_per_lane",
                        .idea = "Wide loads, and a copy of the shared counters for each lane, so "
                                "that equal pixels do not collide.",
                        .prepare = prepare});

}  // namespace
}  // namespace pixbench::cuda
