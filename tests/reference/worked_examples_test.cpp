// Small cases whose answers follow from the definitions by hand.

#include <cmath>
#include <limits>
#include <numeric>

#include <gmock/gmock.h>

#include "tests/support/images.h"

namespace pixbench::testing {
namespace {

using ::testing::ElementsAre;
using u8 = std::uint8_t;
using u32 = std::uint32_t;

TEST(MedianReference, RepeatsTheBorder) {
  const Image input = image_of<u8>({PixelType::u8, 3, 3}, {9, 1, 7, 2, 8, 3, 6, 4, 5});
  EXPECT_THAT(pixels_of<u8>(compute("median", input)[0]), ElementsAre(8, 7, 7, 6, 5, 5, 6, 5, 5));
}

TEST(MedianReference, RemovesASpeckAndKeepsAnEdge) {
  const Image input = image_of<float>({PixelType::f32, 7, 1}, {0, 0, -5, 0, 1, 1, 1});
  EXPECT_THAT(pixels_of<float>(compute("median", input)[0]), ElementsAre(0, 0, 0, 0, 1, 1, 1));
}

TEST(SobelReference, IsRightMinusLeftAndBelowMinusAbove) {
  const Image input = image_of<u8>({PixelType::u8, 3, 2}, {0, 10, 30, 1, 11, 255});
  const std::vector<Image> gradients = compute("sobel", input);
  EXPECT_THAT(pixels_of<std::int16_t>(gradients[0]), ElementsAre(40, 344, 304, 40, 792, 752));
  EXPECT_THAT(pixels_of<std::int16_t>(gradients[1]), ElementsAre(4, 228, 676, 4, 228, 676));
}

TEST(TransposeReference, SwapsAxesPlaneByPlane) {
  const Image output =
      compute("transpose",
              image_of<u8>({PixelType::u8, 3, 2, 2}, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}))[0];
  EXPECT_EQ(output.shape(), (Shape{PixelType::u8, 2, 3, 2}));
  EXPECT_THAT(pixels_of<u8>(output), ElementsAre(1, 4, 2, 5, 3, 6, 7, 10, 8, 11, 9, 12));
}

TEST(TransposeReference, ConjugatesOneColumnAndZero) {
  const Image input = image_of<Complex64>({PixelType::c64, 1, 2}, {{1, 2}, {3, 0}});
  const auto output = pixels_of<Complex64>(compute("transpose", input, {{"conjugate", 1}})[0]);
  EXPECT_EQ(output[0], Complex64(1, -2));
  EXPECT_TRUE(std::signbit(output[1].imag()));
}

TEST(HistogramReference, ClampsIntegersIntoBinsThatDoNotDivideTheRange) {
  const Image input = image_of<u8>({PixelType::u8, 9, 1}, {0, 10, 13, 14, 16, 17, 19, 20, 255});
  const ParamValues params{{"bins", 3}, {"min", 10.0}, {"max", 20.0}};
  EXPECT_THAT(pixels_of<u32>(compute("histogram", input, params)[0]), ElementsAre(3, 2, 4));
}

TEST(HistogramReference, CountsNanInTheFirstBinAndInfinitiesAtTheEnds) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const Image input = image_of<float>(
      {PixelType::f32, 8, 1},
      {std::nanf(""), -infinity, -0.0F, 0.25F, 0.5F, std::nextafter(1.0F, 0.0F), 1, infinity});
  EXPECT_THAT(pixels_of<u32>(compute("histogram", input, {{"bins", 4}})[0]),
              ElementsAre(3, 1, 1, 3));
}

TEST(HistogramReference, RefusesRangesThatMeanNothing) {
  const Image input({PixelType::u8, 1, 1});
  EXPECT_THROW(compute("histogram", input, {{"min", 5.0}, {"max", 5.0}}), InputError);
  EXPECT_THROW(compute("histogram", input, {{"min", 0.5}}), InputError);
}

TEST(StencilReference, TakesWeightsWithXFastestAndRepeatsTheBorder) {
  const Image input = image_of<float>({PixelType::f32, 2, 1, 2}, {1, 2, 3, 4});
  const ParamValues params{{"weights", std::vector<double>{0, 0, 100, 10, 0, 0, 0, 1, 0}},
                           {"depth", std::vector<double>{1, 0, 1}}};
  EXPECT_THAT(pixels_of<float>(compute("stencil", input, params)[0]),
              ElementsAre(213, 214, 233, 234));
}

TEST(StencilReference, NamedShapesGiveTheLaplacianOrTheMeanOfAParaboloid) {
  Image input({PixelType::f32, 9, 9, 9});
  for (int i = 0; i < 9 * 9 * 9; ++i) {
    const int x = i % 9 - 4, y = i / 9 % 9 - 4, z = i / 81 - 4;
    input.view().row<float>(0)[i] = static_cast<float>(7 + x * x + 10 * y * y + 100 * z * z);
  }
  for (const auto& [shape, centre] : {std::pair("laplace5", 22),
                                      {"laplace7", 222},
                                      {"star25", 222},
                                      {"box25", 7 + 22},
                                      {"box27", 7 + 74}})
    EXPECT_NEAR(compute("stencil", input, {{"shape", shape}})[0].view().at<float>(4, 4, 4), centre,
                1e-4)
        << shape;
}

TEST(EdgesReference, GivesSobelOfThePowerAtAStepThatTheGridKeeps) {
  // Black and white lie two bins apart, so each mixes with a share of the other. That shrinks the
  // step, but not to under a quarter, where the length would stop saturating.
  std::vector<u8> step(160, 0);
  std::fill(step.begin() + 80, step.end(), 255);
  const auto output =
      pixels_of<u8>(compute("edges", image_of<u8>({PixelType::u8, 160, 1}, step))[0]);
  EXPECT_THAT(std::vector({output[0], output[79], output[80], output[159]}),
              ElementsAre(0, 255, 255, 0));

  // Smoothing leaves a ramp unchanged, so the gradient's length is four times the rise of v^1.5
  // over two pixels.
  std::vector<u8> ramp(256);
  std::iota(ramp.begin(), ramp.end(), 0);
  const auto slope =
      pixels_of<u8>(compute("edges", image_of<u8>({PixelType::u8, 1, 256}, ramp))[0]);
  EXPECT_NEAR(slope[150], 8 * 1.5 * std::sqrt(150 / 255.0), 1.5);
}

TEST(EdgesReference, DependsOnNoRowPastItsReach) {
  const Shape shape{PixelType::u8, 20, 300};
  const Image input = generated("extremes", shape);
  const auto whole = pixels_of<u8>(compute("edges", input)[0]);
  const auto [reach, period] = registry().suites.at("edges").plan(shape, {}).reach.value();
  for (std::int64_t y = 128; y < 128 + period; ++y) {
    const std::int64_t top = (y - reach) / period * period;
    Image window({shape.type, shape.width, y + 1 + reach - top});
    fill_from_dataset("extremes", 1, window.view(), top, shape.height);
    const auto part = pixels_of<u8>(compute("edges", window)[0]);
    EXPECT_TRUE(std::equal(&whole[y * 20], &whole[y * 20 + 20], &part[(y - top) * 20])) << y;
  }
}

}  // namespace
}  // namespace pixbench::testing
