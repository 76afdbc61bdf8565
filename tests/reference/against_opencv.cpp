// Checks the reference implementations against OpenCV, where it computes the same thing.

#include <gtest/gtest.h>
#include <opencv2/imgproc.hpp>

#include "tests/support/images.h"
#include "variants/opencv_support.h"

namespace pixbench::testing {
namespace {

double distance(const Image& ours, const cv::Mat& theirs) {
  return cv::norm(as_mat(ours.view(), 0), theirs, cv::NORM_INF);
}

TEST(AgainstOpenCv, Median) {
  for (const auto& [type, radius] :
       {std::pair{PixelType::u8, 7}, {PixelType::u16, 2}, {PixelType::f32, 1}}) {
    const Image input = generated("noise", {type, 53, 41});
    cv::Mat theirs;
    cv::medianBlur(as_mat(input.view(), 0), theirs, 2 * radius + 1);
    EXPECT_EQ(distance(compute("median", input, {{"radius", radius}})[0], theirs), 0);
  }
}

TEST(AgainstOpenCv, Sobel) {
  const Image input = generated("noise", {PixelType::u8, 53, 41});
  for (const int axis : {0, 1}) {
    cv::Mat theirs;
    cv::Sobel(as_mat(input.view(), 0), theirs, CV_16S, 1 - axis, axis, 3, 1, 0,
              cv::BORDER_REPLICATE);
    EXPECT_EQ(distance(compute("sobel", input)[axis], theirs), 0);
  }
}

TEST(AgainstOpenCv, Transpose) {
  const Image input = generated("noise", {PixelType::c64, 53, 41});
  EXPECT_EQ(distance(compute("transpose", input)[0], as_mat(input.view(), 0).t()), 0);
}

TEST(AgainstOpenCv, Histogram) {
  const Image input = generated("scene", {PixelType::u16, 153, 141});
  cv::Mat theirs;
  cv::calcHist(std::vector{as_mat(input.view(), 0)}, {0}, cv::noArray(), theirs, {256}, {0, 65536});
  theirs.reshape(1, 1).convertTo(theirs, CV_32S);
  EXPECT_EQ(distance(compute("histogram", input)[0], theirs), 0);
}

}  // namespace
}  // namespace pixbench::testing
