#include <opencv2/imgproc.hpp>

#include "suites/median.h"
#include "variants/opencv_support.h"

namespace pixbench {
namespace {

Prepared prepare(const Shapes& shapes, const MedianParams& params, Context& context) {
  if (shapes.type != PixelType::u8 && params.radius > 2)
    return Decline{"OpenCV has only u8 above radius 2"};
  if (params.radius >= 128) return Decline{"OpenCV's 16-bit counts overflow from radius 128"};
  return in_isolated_bands(
      shapes, params.radius, context,
      [side = 2 * params.radius + 1](const cv::Mat& input, std::vector<cv::Mat>& outputs) {
        cv::medianBlur(input, outputs[0], side);
      });
}

const Registration registration = register_variant(
    median_suite(),
    {.name = "opencv/median_blur",
     .idea = "cv::medianBlur: sorting networks up to radius 2, and histograms for u8 above it.",
     .role = Role::peer,
     .prepare = prepare,
     .screen = screen_offsets<MedianParams>});

}  // namespace
}  // namespace pixbench
