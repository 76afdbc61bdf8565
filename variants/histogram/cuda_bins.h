#pragma once

#include "suites/histogram.h"
#include "variants/cuda_support.h"

namespace pixbench::cuda {

/// Computes a pixel's bin with the suite's formulas, without optimising them.
struct Bins {
  int count;
  std::int64_t first, range;
  float low, scale;

  explicit Bins(const HistogramParams& params)
      : count(params.bins),
        first(static_cast<std::int64_t>(params.min)),
        range(static_cast<std::int64_t>(params.max) - first),
        low(static_cast<float>(params.min)),
        scale(static_cast<float>(params.bins / (params.max - params.min))) {}

  __device__ int operator()(int value) const {
    const std::int64_t bin = (value - first) * count / range;
    return bin < 0 ? 0 : static_cast<int>(bin < count ? bin : count - 1);
  }

  __device__ int operator()(float value) const {
    // fmaxf turns a NaN into 0.
    return static_cast<int>(
        fminf(fmaxf((value - low) * scale, 0.0F), static_cast<float>(count - 1)));
  }
};

inline void clear_counts(const View& counts, const Context& context) {
  for (std::int64_t plane = 0; plane < counts.planes; ++plane) {
    check(cudaMemsetAsync(counts.raw_row(0, plane), 0, counts.row_bytes(), stream_of(context)),
          "clearing the counts");
  }
}

}  // namespace pixbench::cuda
