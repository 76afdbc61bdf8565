#include <cmath>

#include <opencv2/imgproc.hpp>

#include "variants/opencv_support.h"
#include "variants/resize/peer_cases.h"

namespace pixbench {
namespace {

Prepared prepare(const Shapes& shapes, const ResizeParams& params, Context& context) {
  if (const auto decline = why_a_library_differs("OpenCV", shapes, params)) return *decline;
  // Enlarging by a power of two gives positions that f32 holds exactly.
  int exponent = 0;
  if (shapes.type != PixelType::u8 && std::frexp(params.scale, &exponent) != 0.5)
    return Decline{"OpenCV rounds its positions, which suffice only for u8 or a power of two"};
  // A resize cannot be cut into bands from outside, so it runs on OpenCV's own threads.
  cv::setNumThreads(context.threads());
  return [](Inputs inputs, Outputs outputs, Context& /*on*/) {
    for (std::int64_t plane = 0; plane < inputs[0].planes; ++plane) {
      const cv::Mat output = as_mat(outputs[0], plane);
      cv::resize(as_mat(inputs[0], plane), output, output.size(), 0, 0, cv::INTER_LINEAR);
    }
  };
}

const Registration registration =
    register_variant(resize_suite(), {.name = "opencv/linear",
                                      .idea = "cv::resize with INTER_LINEAR.",
                                      .role = Role::peer,
                                      .prepare = prepare,
                                      .screen = screen_offsets<ResizeParams>});

}  // namespace
}  // namespace pixbench
