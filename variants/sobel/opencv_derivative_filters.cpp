#include <opencv2/imgproc.hpp>

#include "suites/sobel.h"
#include "variants/opencv_support.h"

namespace pixbench {
namespace {

void gradients(const cv::Mat& input, std::vector<cv::Mat>& outputs) {
  // cv::spatialGradient reads past the end of an image that has one column.
  if (input.depth() == CV_8U && input.cols > 1)
    return cv::spatialGradient(input, outputs[0], outputs[1], 3, cv::BORDER_REPLICATE);
  const int depth = input.depth() == CV_8U ? CV_16S : CV_32F;
  cv::Sobel(input, outputs[0], depth, 1, 0, 3, 1, 0, cv::BORDER_REPLICATE);
  cv::Sobel(input, outputs[1], depth, 0, 1, 3, 1, 0, cv::BORDER_REPLICATE);
}

const Registration registration = register_variant(
    sobel_suite(),
    {.name = "opencv/derivative_filters",
     .idea = "cv::spatialGradient for u8, which gives both gradients in one pass, "
             "and cv::Sobel twice for f32.",
     .role = Role::peer,
     .prepare = [](const Shapes& shapes, const NoParams&,
                   Context& context) { return in_isolated_bands(shapes, 1, context, gradients); },
     .screen = screen_offsets<NoParams>});

}  // namespace
}  // namespace pixbench
