#include <opencv2/imgproc.hpp>

#include "suites/gaussian.h"
#include "variants/opencv_support.h"

namespace pixbench {
namespace {

std::optional<Decline> why_it_differs(PixelType type) {
  if (type == PixelType::u8)
    return Decline{"cv::GaussianBlur rounds the weights for u8 to 8 bits, and is up to 2.2 off"};
  return std::nullopt;
}

Prepared prepare(const Shapes& shapes, const GaussianParams& params, Context& context) {
  if (const auto decline = why_it_differs(shapes.type)) return *decline;
  const auto side = static_cast<int>(gaussian_weights(params.sigma).size());
  // For f32, a band reads the rows around it. The code for integers needs the whole image, and has
  // threads of its own.
  const PeerBands bands =
      opencv_bands(shapes.inputs[0], context, shapes.type == PixelType::f32 ? side : 1 << 30);
  if (shapes.type != PixelType::f32) cv::setNumThreads(context.threads());
  return [=](Inputs inputs, Outputs outputs, Context& on) {
    bands.each(on, [&](const PeerBand& band, int /*thread*/) {
      cv::GaussianBlur(as_mat(inputs[0], band), as_mat(outputs[0], band), {side, side},
                       params.sigma, params.sigma, cv::BORDER_REPLICATE);
    });
  };
}

const Registration registration =
    register_variant(gaussian_suite(), {.name = "opencv/gaussian_blur",
                                        .idea = "cv::GaussianBlur.",
                                        .role = Role::peer,
                                        .prepare = prepare,
                                        .screen = screen_offsets<GaussianParams>});

}  // namespace
}  // namespace pixbench
