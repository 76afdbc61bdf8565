#include <cmath>

#include <gmock/gmock.h>

#include "tests/support/images.h"
#include "tests/support/property.h"

namespace pixbench::testing {
namespace {

/// The filter without a grid: each output is a weighted mean of input pixels, and a weight is the
/// product, over the three axes, of the blur's taps interpolated at the output's place.
double weighted_mean(const ConstView& input, int x, int y, int s, float r) {
  const float q = 1 / r;
  const auto value = [&](int i, int j) {
    return std::clamp(input.nearest<float>(i, j), 0.0F, 1.0F);
  };
  const auto weight = [](double place, double cell) {
    const auto tap = [](double distance) {
      return std::abs(distance) > 2 ? 0 : std::array{6, 4, 1}[std::lround(std::abs(distance))];
    };
    const double below = std::floor(place);
    return std::lerp(tap(below - cell), tap(below + 1 - cell), place - below);
  };
  const int half = s / 2;
  double sum = 0;
  double total = 0;
  for (int j = y - 4 * s; j <= y + 4 * s; ++j) {
    for (int i = x - 4 * s; i <= x + 4 * s; ++i) {
      const volatile float scaled = value(i, j) * q;
      const double share = weight(1.0 * x / s, std::floor(1.0 * (i + half) / s)) *
                           weight(1.0 * y / s, std::floor(1.0 * (j + half) / s)) *
                           weight(static_cast<double>(value(x, y)) * q, std::trunc(scaled + 0.5F));
      sum += share * value(i, j);
      total += share;
    }
  }
  return sum / total;
}

TEST(BilateralGridReference, IsAWeightedMeanOfNearbyPixels) {
  expect_property(60, [] {
    const std::string dataset = *rc::gen::element<std::string>("noise", "scene", "specials");
    const Image input =
        generated(dataset, {PixelType::f32, any_from(1, 40), any_from(1, 40)}, any_from(0, 99));
    const auto s = static_cast<int>(any_from(2, 9));
    const double r = *rc::gen::element(0.02, 0.1, 0.37, 0.6, 1.0);
    const Image output =
        std::move(compute("bilateral_grid", input, {{"s_sigma", s}, {"r_sigma", r}})[0]);
    const auto x = static_cast<int>(any_from(0, input.shape().width - 1));
    const auto y = static_cast<int>(any_from(0, input.shape().height - 1));
    RC_ASSERT(std::abs(output.view().at<float>(x, y) -
                       weighted_mean(input.view(), x, y, s, static_cast<float>(r))) < 1e-7);
  });
}

TEST(BilateralGridReference, KeepsAStrongEdgeAndClampsItsInput) {
  const Image input = image_of<float>({PixelType::f32, 6, 1}, {0.125F, 0.125F, 0.125F, 7, 7, 7});
  EXPECT_THAT(pixels_of<float>(compute("bilateral_grid", input)[0]),
              ::testing::ElementsAre(0.125F, 0.125F, 0.125F, 1, 1, 1));
}

}  // namespace
}  // namespace pixbench::testing
