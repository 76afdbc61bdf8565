#include "suites/gradient.h"
#include "variants/opencv_support.h"

namespace pixbench {
namespace {

void differentiate(Inputs inputs, Outputs outputs, const PeerBand& band) {
  const cv::Mat input = as_mat(inputs[0], band.plane), own = as_mat(inputs[0], band);
  const cv::Mat dx = as_mat(outputs[0], band), dy = as_mat(outputs[1], band.plane);
  const int width = input.cols, height = input.rows;
  if (width > 2)
    cv::addWeighted(own.colRange(2, width), 0.5, own.colRange(0, width - 2), -0.5, 0,
                    dx.colRange(1, width - 1));
  cv::subtract(own.col(std::min(1, width - 1)), own.col(0), dx.col(0));
  cv::subtract(own.col(width - 1), own.col(std::max(width - 2, 0)), dx.col(width - 1));

  const int first = std::max(band.first, 1), end = std::min(band.first + band.rows, height - 1);
  if (end > first)
    cv::addWeighted(input.rowRange(first + 1, end + 1), 0.5, input.rowRange(first - 1, end - 1),
                    -0.5, 0, dy.rowRange(first, end));
  if (band.first == 0) cv::subtract(input.row(std::min(1, height - 1)), input.row(0), dy.row(0));
  if (band.first + band.rows == height)
    cv::subtract(input.row(height - 1), input.row(std::max(height - 2, 0)), dy.row(height - 1));
}

Prepared prepare(const Shapes& shapes, const NoParams& /*params*/, Context& context) {
  return [bands = opencv_bands(shapes.inputs[0], context, 16)](Inputs inputs, Outputs outputs,
                                                               Context& on) {
    bands.each(on,
               [&](const PeerBand& band, int /*thread*/) { differentiate(inputs, outputs, band); });
  };
}

std::optional<Decline> screen(Inputs inputs, Outputs outputs, const NoParams& params) {
  if (auto decline = screen_offsets(inputs, outputs, params)) return decline;
  double largest = 0;
  for (std::int64_t plane = 0; plane < inputs[0].planes; ++plane)
    largest = std::max(largest, cv::norm(as_mat(inputs[0], plane), cv::NORM_INF));
  if (largest > 0 && largest < 1e-37)
    return Decline{"cv::addWeighted rounds each half of a denormal"};
  return std::nullopt;
}

const Registration registration = register_variant(
    gradient_suite(), {.name = "opencv/differences",
                       .idea = "cv::addWeighted on shifted views, and cv::subtract at the borders.",
                       .role = Role::peer,
                       .prepare = prepare,
                       .screen = screen});

}  // namespace
}  // namespace pixbench
