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

TEST(AgainstOpenCv, GradientAwayFromTheBorder) {
  const Image input = generated("noise", {PixelType::f32, 53, 41});
  const cv::Rect interior(1, 1, 51, 39);
  for (const int axis : {0, 1}) {
    cv::Mat theirs;
    cv::Sobel(as_mat(input.view(), 0), theirs, CV_32F, 1 - axis, axis, 1, 0.5);
    const Image ours = std::move(compute("gradient", input)[axis]);
    EXPECT_LT(cv::norm(as_mat(ours.view(), 0)(interior), theirs(interior), cv::NORM_INF), 2e-7);
  }
}

TEST(AgainstOpenCv, RotateByRightAngles) {
  const Image input = generated("noise", {PixelType::u16, 53, 40});
  for (const auto& [degrees, code] : {std::pair{90.0, cv::ROTATE_90_CLOCKWISE},
                                      {180.0, cv::ROTATE_180},
                                      {-90.0, cv::ROTATE_90_COUNTERCLOCKWISE}}) {
    cv::Mat theirs;
    cv::rotate(as_mat(input.view(), 0), theirs, code);
    for (const char* method : {"bilinear", "nearest"}) {
      const ParamValues params{{"degrees", degrees}, {"method", method}, {"crop", 0}};
      EXPECT_EQ(distance(compute("rotate", input, params)[0], theirs), 0) << degrees << method;
    }
  }
}

TEST(AgainstOpenCv, RotateByOtherAngles) {
  const Image input = generated("noise", {PixelType::f32, 53, 40});
  for (const double degrees : {30.0, -111.0}) {
    // OpenCV's angles run the other way.
    cv::Mat theirs;
    cv::warpAffine(as_mat(input.view(), 0), theirs,
                   cv::getRotationMatrix2D({26, 19.5}, -degrees, 1), {53, 40});
    // OpenCV 4 rounds both coordinates to 1/32 of a pixel.
    EXPECT_LT(distance(compute("rotate", input, {{"degrees", degrees}})[0], theirs), 1.1 / 32);
  }
}

TEST(AgainstOpenCv, UnwrapHasEachWindowOfThePaddedImage) {
  const Image input = generated("noise", {PixelType::u8, 23, 17});
  cv::Mat padded, theirs;
  cv::copyMakeBorder(as_mat(input.view(), 0), padded, 1, 1, 3, 3, cv::BORDER_CONSTANT);
  for (int y = 0; y + 2 <= padded.rows; y += 3) {
    for (int x = 0; x + 5 <= padded.cols; x += 2)
      theirs.push_back(padded(cv::Rect(x, y, 5, 2)).clone().reshape(1, 1));
  }
  ParamValues params{{"window_x", 5}, {"window_y", 2}, {"stride_x", 2},
                     {"stride_y", 3}, {"pad_x", 3},    {"pad_y", 1}};
  EXPECT_EQ(distance(compute("unwrap", input, params)[0], theirs), 0);
  params["transposed"] = 1;
  EXPECT_EQ(distance(compute("unwrap", input, params)[0], theirs.t()), 0);
}

TEST(AgainstOpenCv, ResizeWithATriangleThatEnlarges) {
  const Image input = generated("noise", {PixelType::f32, 20, 13});
  cv::Mat theirs;
  cv::resize(as_mat(input.view(), 0), theirs, {46, 30}, 0, 0, cv::INTER_LINEAR);
  EXPECT_LT(distance(compute("resize", input, {{"scale", 2.3}, {"filter", "triangle"}})[0], theirs),
            1e-5);
}

TEST(AgainstOpenCv, Gaussian) {
  const Image input = generated("noise", {PixelType::f32, 53, 41});
  for (const auto& [sigma, side] : {std::pair{0.3, 5}, {2.0, 17}, {20.1, 163}}) {
    cv::Mat theirs;
    cv::GaussianBlur(as_mat(input.view(), 0), theirs, {side, side}, sigma, sigma,
                     cv::BORDER_REPLICATE);
    EXPECT_LT(distance(compute("gaussian", input, {{"sigma", sigma}})[0], theirs), 2e-6) << sigma;
  }
}

}  // namespace
}  // namespace pixbench::testing
