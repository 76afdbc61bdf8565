#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <pixbench/variant.h>

#include "suites/histogram.h"

namespace pixbench {

/// The suite's bin for a value within the range.
template <class T>
std::int64_t bin_within_range(T value, const HistogramParams& params) {
  if constexpr (std::is_integral_v<T>) {
    const auto min = static_cast<std::int64_t>(params.min);
    return (value - min) * params.bins / (static_cast<std::int64_t>(params.max) - min);
  } else {
    const auto scale = static_cast<float>(params.bins / (params.max - params.min));
    return std::min(params.bins - 1,
                    static_cast<int>((value - static_cast<float>(params.min)) * scale));
  }
}

/// Whether each bin has the same number of values of an integer type.
inline bool has_whole_bins(PixelType type, const HistogramParams& params) {
  return params.min >= 0 && params.max <= (type == PixelType::u8 ? 256 : 65536) &&
         static_cast<int>(params.max - params.min) % params.bins == 0;
}

/// Declines an image for which a library's counts would differ from the suite's. `their_bin(value)`
/// reproduces the library's arithmetic, and `greatest_count` is the largest count that the library
/// holds exactly.
template <class TheirBin>
std::optional<Decline> screen_for_peer(const std::string& library, const ConstView& input,
                                       const HistogramParams& params, std::int64_t greatest_count,
                                       TheirBin their_bin) {
  return with_sample_type(input.type, [&]<class T>(T) -> std::optional<Decline> {
    for (std::int64_t plane = 0; plane < input.planes; ++plane) {
      std::vector<std::int64_t> counts(params.bins);
      for (std::int64_t y = 0; y < input.height; ++y) {
        for (const T value : std::span(input.row<T>(y, plane), input.width)) {
          if (!(value >= params.min && value < params.max))
            return Decline{library + " drops NaN and values outside [min, max)"};
          const std::int64_t bin = bin_within_range(value, params);
          if (their_bin(value) != bin)
            return Decline{library + " rounds a value at the edge of a bin the other way"};
          if (++counts[bin] > greatest_count)
            return Decline{library + "'s counts are not exact above " +
                           std::to_string(greatest_count)};
        }
      }
    }
    return std::nullopt;
  });
}

}  // namespace pixbench
