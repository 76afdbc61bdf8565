#include <array>
#include <cmath>
#include <vector>

#include <opencv2/imgproc.hpp>

#include "suites/histogram.h"
#include "variants/opencv_support.h"

namespace pixbench {
namespace {

constexpr std::int64_t largest_exact_count = 1 << 24;

Prepared prepare(const Shapes& /*shapes*/, const HistogramParams& params, Context& context) {
  const std::array range{static_cast<float>(params.min), static_cast<float>(params.max)};
  if (range[0] != params.min || range[1] != params.max)
    return Decline{"OpenCV rounds this range to f32"};
  return on_each_plane(context, [params, range, counts = cv::Mat()](Inputs inputs, Outputs outputs,
                                                                    std::int64_t plane) mutable {
    const cv::Mat input = as_mat(inputs[0], plane);
    const int channel = 0;
    const float* ranges = range.data();
    cv::calcHist(&input, 1, &channel, cv::noArray(), counts, 1, &params.bins, &ranges);
    std::copy_n(counts.ptr<float>(), params.bins, outputs[0].row<std::uint32_t>(0, plane));
  });
}

/// Whether OpenCV's f64 arithmetic puts `value`, which is within the range, in the suite's bin.
template <class T>
bool gets_our_bin(T value, int their_bin, const HistogramParams& params) {
  if constexpr (std::is_integral_v<T>) {
    const auto min = static_cast<std::int64_t>(params.min);
    return their_bin == (value - min) * params.bins / (static_cast<std::int64_t>(params.max) - min);
  } else {
    const auto scale = static_cast<float>(params.bins / (params.max - params.min));
    return their_bin ==
           std::min(params.bins - 1,
                    static_cast<int>((value - static_cast<float>(params.min)) * scale));
  }
}

template <class T>
std::optional<Decline> screen_plane(const ConstView& input, std::int64_t plane,
                                    const HistogramParams& params) {
  const double scale = params.bins / (params.max - params.min);
  std::vector<std::int64_t> counts(params.bins);
  for (std::int64_t y = 0; y < input.height; ++y) {
    for (const T value : std::span(input.row<T>(y, plane), input.width)) {
      if (!(value >= params.min && value < params.max))
        return Decline{"OpenCV drops NaN and values outside [min, max)"};
      const int bin = std::clamp(cvFloor(value * scale - params.min * scale), 0, params.bins - 1);
      if (!gets_our_bin(value, bin, params))
        return Decline{"OpenCV rounds a value at the edge of a bin the other way"};
      if (++counts[bin] > largest_exact_count) return Decline{"OpenCV's counts round above 2^24"};
    }
  }
  return std::nullopt;
}

std::optional<Decline> screen(Inputs inputs, Outputs outputs, const HistogramParams& params) {
  std::optional<Decline> decline = screen_offsets(inputs, outputs, params);
  for (std::int64_t plane = 0; !decline && plane < inputs[0].planes; ++plane) {
    decline = with_sample_type(
        inputs[0].type, [&]<class T>(T) { return screen_plane<T>(inputs[0], plane, params); });
  }
  return decline;
}

const Registration registration =
    register_variant(histogram_suite(),
                     {.name = "opencv/calc_hist",
                      .idea = "cv::calcHist, on the images for which it computes the same counts.",
                      .role = Role::peer,
                      .prepare = prepare,
                      .screen = screen});

}  // namespace
}  // namespace pixbench
