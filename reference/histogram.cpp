#include "suites/histogram.h"

#include <algorithm>
#include <cmath>

#include <pixbench/variant.h>

namespace pixbench {
namespace {

template <std::integral T>
std::int64_t bin_of(T v, const HistogramParams& params) {
  const auto min = static_cast<std::int64_t>(params.min);
  const auto max = static_cast<std::int64_t>(params.max);
  // Truncation differs from floor only below `min`, which the clamp sends to bin 0 either way.
  return std::clamp<std::int64_t>((v - min) * params.bins / (max - min), 0, params.bins - 1);
}

std::int64_t bin_of(float v, const HistogramParams& params) {
  const auto scale = static_cast<float>(params.bins / (params.max - params.min));
  const float bin = (v - static_cast<float>(params.min)) * scale;
  if (std::isnan(bin)) return 0;
  return static_cast<std::int64_t>(std::clamp(bin, 0.0F, static_cast<float>(params.bins - 1)));
}

void histogram(Inputs inputs, Outputs outputs, const HistogramParams& params) {
  const ConstView& input = inputs[0];
  with_sample_type(input.type, [&]<class T>(T) {
    for (std::int64_t plane = 0; plane < input.planes; ++plane) {
      auto* counts = outputs[0].row<std::uint32_t>(0, plane);
      std::fill_n(counts, params.bins, 0);
      for (std::int64_t y = 0; y < input.height; ++y) {
        for (std::int64_t x = 0; x < input.width; ++x) {
          ++counts[bin_of(input.at<T>(x, y, plane), params)];
        }
      }
    }
  });
}

const Registration registration = register_reference(histogram_suite(), histogram);

}  // namespace
}  // namespace pixbench
