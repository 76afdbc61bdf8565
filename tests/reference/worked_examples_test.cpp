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
      std::move(compute("transpose", image_of<u8>({PixelType::u8, 3, 2, 2},
                                                  {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}))[0]);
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

TEST(GradientReference, IsOneSidedAtTheEndsAndZeroAlongOnePixel) {
  const auto gradients = compute("gradient", image_of<float>({PixelType::f32, 4, 1}, {1, 2, 7, 4}));
  EXPECT_THAT(pixels_of<float>(gradients[0]), ElementsAre(1, 3, 1, -3));
  EXPECT_THAT(pixels_of<float>(gradients[1]), ElementsAre(0, 0, 0, 0));
}

TEST(RotateReference, FitsTheRotatedImageOrCropsItWithZerosOutside) {
  const Image input = image_of<u8>({PixelType::u8, 3, 1}, {10, 20, 30});
  EXPECT_THAT(pixels_of<u8>(compute("rotate", input, {{"degrees", 90.0}})[0]),
              ElementsAre(0, 20, 0));
  // The ends come from (1 -+ cos 60, +-sin 60), so 1 - sin 60 of the mean of two pixels is left.
  EXPECT_THAT(pixels_of<u8>(compute("rotate", input, {{"degrees", 60.0}})[0]),
              ElementsAre(2, 20, 3));
  // The sides are 100 cos 30 + 50 sin 30 and 50 cos 30 + 100 sin 30, rounded down.
  EXPECT_EQ(compute("rotate", Image({PixelType::u8, 100, 50}), {{"crop", 0}})[0].shape(),
            (Shape{PixelType::u8, 111, 93}));
}

TEST(RotateReference, NearestTakesTheLaterPixelHalfwayBetweenTwo) {
  const Image input = image_of<u8>({PixelType::u8, 2, 1}, {10, 20});
  EXPECT_THAT(
      pixels_of<u8>(compute("rotate", input, {{"degrees", 90.0}, {"method", "nearest"}})[0]),
      ElementsAre(0, 20));
}

TEST(SusanReference, FindsTheCornersOfASquare) {
  Image input({PixelType::u8, 16, 16});
  for (int i = 0; i < 256; ++i)
    input.view().row<u8>(0)[i] = i % 16 >= 4 && i % 16 < 12 && i / 16 >= 4 && i / 16 < 12 ? 200 : 0;
  const auto outputs = compute("susan", input);
  // The disc of radius 3 is 5x5 pixels, and at a corner 3x3 of them are alike.
  std::vector<std::uint16_t> response(256);
  std::vector<u8> corners(256);
  for (const int at : {4 * 16 + 4, 4 * 16 + 11, 11 * 16 + 4, 11 * 16 + 11}) {
    response[at] = 255 * (10 - 9);
    corners[at] = 1;
  }
  EXPECT_EQ(pixels_of<std::uint16_t>(outputs[0]), response);
  EXPECT_EQ(pixels_of<u8>(outputs[1]), corners);
}

TEST(SusanReference, WeighsADifferenceOfTAsOneOverEAndHasNoCornerOnTheBorder) {
  // The disc of radius 2 is 3x3 pixels. Each pixel is like 6 of them, and 255 / e rounds to 94.
  const auto outputs =
      compute("susan", image_of<u8>({PixelType::u8, 2, 1}, {0, 32}), {{"radius", 2}});
  EXPECT_THAT(pixels_of<std::uint16_t>(outputs[0]), ::testing::Each(255 * (10 - 6) - 3 * 94));
  EXPECT_THAT(pixels_of<u8>(outputs[1]), ElementsAre(0, 0));
}

TEST(UnwrapReference, PadsAWindowThatIsLargerThanTheImage) {
  const Image input = image_of<u8>({PixelType::u8, 1, 2}, {5, 6});
  EXPECT_THAT(
      pixels_of<u8>(compute("unwrap", input, {{"window_x", 2}, {"window_y", 4}, {"pad_y", 1}})[0]),
      ElementsAre(0, 0, 5, 0, 6, 0, 0, 0));
  EXPECT_THROW(compute("unwrap", input, {{"window_x", 2}, {"pad_x", 2}}), InputError);
}

TEST(ResizeReference, WidensTheFilterToShrinkAndNormalisesItAtTheBorder) {
  // The weights are [1 3 3 1], and the one outside the image is left out.
  const Image input = image_of<float>({PixelType::f32, 4, 1}, {7, 14, 28, 70});
  EXPECT_THAT(pixels_of<float>(compute("resize", input, {{"filter", "triangle"}})[0]),
              ElementsAre(13, 44));
}

TEST(ResizeReference, AnImpulseGivesTheFilter) {
  std::vector<float> impulse(15, 0);
  impulse[7] = 1;
  const auto enlarged = [&](const char* filter) {
    const auto all =
        pixels_of<float>(compute("resize", image_of<float>({PixelType::f32, 15, 1}, impulse),
                                 {{"scale", 2.0}, {"filter", filter}})[0]);
    return std::vector(all.begin() + 15, all.begin() + 22);
  };
  // These are the values at 0.25, 0.75, 1.25 and so on. Lanczos's are divided by their sum,
  // 0.99697.
  EXPECT_THAT(enlarged("cubic"),
              ElementsAre(111 / 128.0, 29 / 128.0, -9 / 128.0, -3 / 128.0, 0, 0, 0));
  EXPECT_THAT(enlarged("lanczos3"), ::testing::Pointwise(::testing::FloatNear(1e-5),
                                                         {0.89277F, 0.27101F, -0.13327F, -0.06800F,
                                                          0.03011F, 0.00738F, 0.0F}));
}

TEST(ResizeReference, ClipsIntegersOnlyAtTheEnd) {
  const Image input = generated("extremes", {PixelType::u8, 9, 7});
  const auto bytes = pixels_of<u8>(input);
  const Image floats = image_of<float>({PixelType::f32, 9, 7}, {bytes.begin(), bytes.end()});
  const auto exact = pixels_of<float>(compute("resize", floats, {{"scale", 2.3}})[0]);
  const auto clipped = pixels_of<u8>(compute("resize", input, {{"scale", 2.3}})[0]);
  EXPECT_GT(*std::max_element(exact.begin(), exact.end()), 260);
  for (std::size_t i = 0; i < exact.size(); ++i)
    EXPECT_NEAR(clipped[i], std::clamp(exact[i], 0.0F, 255.0F), 0.5001) << i;
}

}  // namespace
}  // namespace pixbench::testing
