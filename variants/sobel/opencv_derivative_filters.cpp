#include <opencv2/imgproc.hpp>

#include "suites/sobel.h"
#include "variants/opencv_support.h"

namespace pixbench {
namespace {

void gradients(Inputs inputs, Outputs outputs, std::int64_t plane) {
  const cv::Mat input = as_mat(inputs[0], plane);
  const cv::Mat dx = as_mat(outputs[0], plane);
  const cv::Mat dy = as_mat(outputs[1], plane);
  // cv::spatialGradient reads past the end of an image that has one column.
  if (input.depth() == CV_8U && input.cols > 1)
    return cv::spatialGradient(input, dx, dy, 3, cv::BORDER_REPLICATE);
  cv::Sobel(input, dx, dx.depth(), 1, 0, 3, 1, 0, cv::BORDER_REPLICATE);
  cv::Sobel(input, dy, dy.depth(), 0, 1, 3, 1, 0, cv::BORDER_REPLICATE);
}

const Registration registration = register_variant(
    sobel_suite(), {.name = "opencv/derivative_filters",
                    .idea = "cv::spatialGradient for u8, which gives both gradients in one pass, "
                            "and cv::Sobel twice for f32.",
                    .role = Role::peer,
                    .prepare = [](const Shapes&, const NoParams&,
                                  Context& context) { return on_each_plane(context, gradients); },
                    .screen = screen_offsets<NoParams>});

}  // namespace
}  // namespace pixbench
