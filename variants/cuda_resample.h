// Separable resampling in one launch. A block filters the columns that its tile needs into shared
// memory, and then the rows from there. In both passes a thread makes 4x4 values, so that two
// 16-byte loads feed sixteen multiply-adds.

#pragma once

#include "variants/banded_weights.h"
#include "variants/cuda_pixels.h"

namespace pixbench::cuda {

/// Bands of four outputs, on the GPU.
struct DeviceBands {
  const BandedWeights::Band* bands;
  const float* weights;
  int count;

  /// Adds `values(input)` times each output's weight to that output's sums.
  template <class Values>
  __device__ void accumulate(int index, float (&sums)[4][4], Values values) const {
    const BandedWeights::Band band = bands[index];
    for (int k = 0; k < band.count; ++k) {
      const auto four = Pack<float, 4>::load_whole(weights + band.offset + std::int64_t{4} * k);
      const auto pixels = values(band.first + k);
#pragma unroll
      for (int i = 0; i < 16; ++i)
        sums[i / 4][i % 4] += four.get(i / 4) * static_cast<float>(pixels.get(i % 4));
    }
  }
};

inline constexpr int resampling_threads = 256;

/// Shared memory has four rows of one column in each vector. The extra vector after every four
/// columns keeps both passes' neighbouring threads in different banks.
__host__ __device__ inline int resampling_place(int column, int group, int groups) {
  return column * groups + column / 4 + group;
}

template <class In, class Out>
__global__ void __launch_bounds__(resampling_threads)
    resample(Planes<const In> input, Planes<Out> output, Tiling tiling, DeviceBands across,
             DeviceBands down) {
  auto* columns = shared_memory<float4>();
  const Tiling::Corner corner = tiling.corner();
  const int all_groups = tiling.height / 4;
  const int groups = min(all_groups, down.count - corner.y / 4);
  const int bands = min(tiling.width / 4, across.count - corner.x / 4);
  const int left = across.bands[corner.x / 4].first & -4;
  const BandedWeights::Band last = across.bands[corner.x / 4 + bands - 1];

  for_each_in_block(ceil_div(last.first + last.count - left, 4), groups, [&](int pack, int group) {
    float sums[4][4] = {};
    down.accumulate(corner.y / 4 + group, sums, [&](int y) {
      return Pack<In, 4>::load(input.row(y, corner.plane), left + 4 * pack, input.width);
    });
#pragma unroll
    for (int i = 0; i < 4; ++i)
      columns[resampling_place(4 * pack + i, group, all_groups)] =
          float4{sums[0][i], sums[1][i], sums[2][i], sums[3][i]};
  });
  __syncthreads();

  for_each_in_block(groups, bands, [&](int group, int band) {
    float sums[4][4] = {};
    across.accumulate(corner.x / 4 + band, sums, [&](int x) {
      const float4 rows = columns[resampling_place(x - left, group, all_groups)];
      return std::bit_cast<Pack<float, 4>>(rows);
    });
#pragma unroll
    for (int j = 0; j < 4; ++j) {
      Pack<Out, 4> pixels{};
#pragma unroll
      for (int i = 0; i < 4; ++i) pixels.set(i, to_pixel<Out>(sums[i][j]));
      if (const int y = corner.y + 4 * group + j; y < output.height)
        pixels.store(output.row(y, corner.plane), corner.x + 4 * band, output.width);
    }
  });
}

template <class In, class Out>
class Resampler {
 public:
  Resampler(const AxisMap& along_x, const AxisMap& along_y, const Context& context) {
    const BandedWeights across(along_x, 4);
    across_ = upload_bands(across, context);
    down_ = upload_bands(BandedWeights(along_y, 4), context);
    // A wide tile spreads its halo over more outputs, so the height gives way first.
    while ((shared_bytes_ = shared_bytes_for(across)) > 32 << 10)
      (groups_ > 1 && bands_ <= 16 ? groups_ : bands_) /= 2;
  }

  void operator()(const ConstView& input, const View& output, const Context& context) const {
    const Tiling tiling(output.shape(), 4 * bands_, 4 * groups_);
    launch(context, {tiling.blocks, dim3(resampling_threads), shared_bytes_}, resample<In, Out>,
           Planes<const In>(input), Planes<Out>(output), tiling, across_, down_);
  }

 private:
  DeviceBands upload_bands(const BandedWeights& banded, const Context& context) {
    const auto bands = upload(banded.bands, context);
    const auto weights = upload(banded.weights, context);
    memory_.insert(memory_.end(), {bands, weights});
    return {bands.get(), weights.get(), static_cast<int>(banded.bands.size())};
  }

  [[nodiscard]] std::size_t shared_bytes_for(const BandedWeights& across) const {
    int widest = 0;
    for (int first = 0; first < across_.count; first += bands_) {
      const BandedWeights::Band& last = across.bands[std::min(first + bands_, across_.count) - 1];
      widest = std::max(widest, last.first + last.count - (across.bands[first].first & -4));
    }
    return sizeof(float4) * resampling_place(4 * ceil_div(widest, 4), 0, groups_);
  }

  std::vector<std::shared_ptr<void>> memory_;
  DeviceBands across_{}, down_{};
  /// A tile's size, in fours of pixels.
  int bands_ = 32, groups_ = 8;
  std::size_t shared_bytes_ = 0;
};

}  // namespace pixbench::cuda
