#include <array>
#include <cmath>
#include <vector>

#include <opencv2/imgproc.hpp>

#include "variants/histogram/peer_counts.h"
#include "variants/histogram/peer_screen.h"
#include "variants/opencv_support.h"

namespace pixbench {
namespace {

constexpr std::int64_t largest_exact_count = 1 << 24;

Prepared prepare(const Shapes& shapes, const HistogramParams& params, Context& context) {
  const std::array range{static_cast<float>(params.min), static_cast<float>(params.max)};
  if (range[0] != params.min || range[1] != params.max)
    return Decline{"OpenCV rounds this range to f32"};
  return [params, range, bands = opencv_bands(shapes.inputs[0], context, 16),
          counts = std::vector<cv::Mat>(context.threads())](Inputs inputs, Outputs outputs,
                                                            Context& on) mutable {
    add_counts_of_bands(bands, outputs[0], on, [&](const PeerBand& band, int thread) {
      const cv::Mat input = as_mat(inputs[0], band);
      const int channel = 0;
      const float* ranges = range.data();
      cv::calcHist(&input, 1, &channel, cv::noArray(), counts[thread], 1, &params.bins, &ranges);
      return counts[thread].ptr<float>();
    });
  };
}

std::optional<Decline> screen(Inputs inputs, Outputs outputs, const HistogramParams& params) {
  if (auto decline = screen_offsets(inputs, outputs, params)) return decline;
  const double scale = params.bins / (params.max - params.min);
  return screen_for_peer("OpenCV", inputs[0], params, largest_exact_count, [&](double value) {
    return std::clamp(cvFloor(value * scale - params.min * scale), 0, params.bins - 1);
  });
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
