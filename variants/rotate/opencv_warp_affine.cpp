#include <opencv2/imgproc.hpp>

#include "variants/opencv_support.h"
#include "variants/rotate/peer_matrix.h"

namespace pixbench {
namespace {

/// A band of the output comes from a band of the input's rows or columns.
void turn_band(const cv::Mat& input, const cv::Mat& output, const Rotation& rotation,
               const PeerBand& band) {
  const bool runs_back = rotation.cosine + rotation.sine < 0;
  const int first =
      runs_back ? static_cast<int>(rotation.output.height) - band.first - band.rows : band.first;
  const cv::Range range(first, first + band.rows);
  if (rotation.sine != 0) {
    cv::rotate(input.colRange(range), output,
               runs_back ? cv::ROTATE_90_COUNTERCLOCKWISE : cv::ROTATE_90_CLOCKWISE);
  } else if (runs_back) {
    cv::rotate(input.rowRange(range), output, cv::ROTATE_180);
  } else {
    input.rowRange(range).copyTo(output);
  }
}

std::optional<Decline> why_it_differs(const Shape& input, const RotateParams& params) {
  if (params.method == "nearest")
    return Decline{"cv::warpAffine rounds its positions, and so sometimes takes another pixel"};
  if (CV_VERSION_MAJOR < 5)
    return Decline{"before OpenCV 5, cv::warpAffine rounds positions to 1/32"};
  if (input.type != PixelType::u8 || std::max(input.width, input.height) > 8192)
    return Decline{
        "cv::warpAffine has positions in f32, which suffice only for u8 up to 8192 pixels"};
  return std::nullopt;
}

Prepared prepare(const Shapes& shapes, const RotateParams& params, Context& context) {
  const Rotation rotation(shapes.inputs[0], params);
  const bool turns = is_whole_turn(rotation, shapes.inputs[0]);
  if (const auto decline = why_it_differs(shapes.inputs[0], params); decline && !turns)
    return *decline;
  const int flags =
      cv::WARP_INVERSE_MAP | (params.method == "nearest" ? cv::INTER_NEAREST : cv::INTER_LINEAR);
  return [=, bands = opencv_bands(rotation.output, context, 64)](Inputs inputs, Outputs outputs,
                                                                 Context& on) {
    bands.each(on, [&](const PeerBand& band, int /*thread*/) {
      const cv::Mat input = as_mat(inputs[0], band.plane), output = as_mat(outputs[0], band);
      if (turns) return turn_band(input, output, rotation, band);
      cv::warpAffine(input, output, cv::Matx23d(inverse_matrix(rotation, band.first).data()),
                     output.size(), flags, cv::BORDER_CONSTANT);
    });
  };
}

const Registration registration = register_variant(
    rotate_suite(), {.name = "opencv/warp_affine",
                     .idea = "cv::warpAffine, or cv::rotate for a whole image at a right angle.",
                     .role = Role::peer,
                     .prepare = prepare,
                     .screen = screen_offsets<RotateParams>});

}  // namespace
}  // namespace pixbench
