#include <cmath>
#include <set>

#include <gmock/gmock.h>

#include "datasets/image_pixels.h"
#include "datasets/input_hash.h"
#include "tests/support/images.h"
#include "tests/support/property.h"

namespace pixbench::testing {
namespace {

using ::testing::ElementsAre;
using u8 = std::uint8_t;
using u16 = std::uint16_t;

// Stored results are matched by these hashes, so a dataset whose pixels change needs a new name.
TEST(Datasets, RecipesNeverChange) {
  const std::map<std::string, std::uint64_t> hashes{{"scene", 17965648571909023615U},
                                                    {"noise", 1141952079185480820U},
                                                    {"flat", 16284342654102625049U},
                                                    {"ramp", 8719498875288505695U}};
  for (const auto& [name, expected] : hashes) {
    std::uint64_t hash = 0;
    for (const PixelType type : all_pixel_types)
      hash += hash_band(generated(name, {type, 700, 90, 2}).view());
    EXPECT_EQ(hash, expected) << name;
  }
}

TEST(Datasets, AnyBandCanBeMadeAndHashedAlone) {
  expect_property(100, [] {
    const std::string name =
        *rc::gen::element<std::string>("scene", "noise", "flat", "ramp", "every_value", "nans");
    const Shape shape{*rc::gen::elementOf(known_pixel_types), any_from(1, 70), any_from(2, 70),
                      any_from(1, 3)};
    const std::int64_t cut = any_from(1, shape.height - 1);
    Image upper({shape.type, shape.width, cut, shape.planes});
    Image lower({shape.type, shape.width, shape.height - cut, shape.planes});
    fill_from_dataset(name, 1, upper.view(), 0, shape.height);
    fill_from_dataset(name, 1, lower.view(), cut, shape.height);
    RC_ASSERT(hash_band(upper.view(), 0) + hash_band(lower.view(), cut) ==
              hash_band(generated(name, shape).view()));
  });
}

TEST(Datasets, TheSeedChangesThePixels) {
  for (const char* name : {"scene", "noise", "flat"}) {
    EXPECT_NE(pixels_of<u16>(generated(name, {PixelType::u16, 9, 9}, 1)),
              pixels_of<u16>(generated(name, {PixelType::u16, 9, 9}, 2)));
  }
}

TEST(Datasets, TheHashSeesRowOrderButNoPadding) {
  const Image padded = image_of<u8>({PixelType::u8, 3, 2}, {1, 2, 99, 3, 4, 99});
  ConstView view = padded.view();
  view.width = 2;
  EXPECT_EQ(hash_band(view), hash_band(image_of<u8>({PixelType::u8, 2, 2}, {1, 2, 3, 4}).view()));
  EXPECT_NE(hash_band(view), hash_band(image_of<u8>({PixelType::u8, 2, 2}, {3, 4, 1, 2}).view()));
}

TEST(Datasets, EveryValueHoldsEachOnce) {
  const auto pixels = pixels_of<u16>(generated("every_value", {PixelType::u16, 256, 256}));
  EXPECT_EQ(std::set(pixels.begin(), pixels.end()).size(), 65536U);
}

TEST(Datasets, TheSceneIsMostlySmoothWithSomeEdges) {
  const auto pixels = pixels_of<u8>(generated("scene", {PixelType::u8, 1000, 500}));
  int small_steps = 0;
  int edges = 0;
  for (std::size_t i = 1; i < pixels.size(); ++i) {
    const int step = std::abs(pixels[i] - pixels[i - 1]);
    small_steps += step <= 6 ? 1 : 0;
    edges += step >= 30 ? 1 : 0;
  }
  EXPECT_GT(small_steps, 450'000);
  EXPECT_GT(edges, 5'000);
  EXPECT_GT(std::set(pixels.begin(), pixels.end()).size(), 200U);
}

TEST(Datasets, AwkwardFloatsStayWithinTheirDomain) {
  const auto has = [](const char* name, int kind) {
    const auto pixels = pixels_of<float>(generated(name, {PixelType::f32, 30, 30}));
    return std::any_of(pixels.begin(), pixels.end(),
                       [&](float value) { return std::fpclassify(value) == kind; });
  };
  EXPECT_TRUE(has("specials", FP_SUBNORMAL) && has("specials", FP_ZERO));
  EXPECT_FALSE(has("specials", FP_INFINITE) || has("specials", FP_NAN) ||
               has("denormals", FP_NORMAL));
  EXPECT_TRUE(has("infinities", FP_INFINITE) && !has("infinities", FP_NAN) && has("nans", FP_NAN));
}

ImageFile file_of(Image image, int full_scale = 0, bool rgb = false) {
  const auto pixels = std::make_shared<const Image>(std::move(image));
  return {"file", pixels->shape(), [pixels] { return std::shared_ptr(pixels); }, full_scale, rgb};
}

template <class T>
std::vector<T> converted(const ImageFile& file, const Shape& shape) {
  Image image(shape);
  fill_from_image(file, image.view(), 0);
  return pixels_of<T>(image);
}

TEST(ImagePixels, WidenAndNarrowToFullScale) {
  const ImageFile bytes = file_of(image_of<u8>({PixelType::u8, 3, 1}, {0, 51, 255}), 255);
  EXPECT_THAT(converted<u16>(bytes, {PixelType::u16, 3, 1}), ElementsAre(0, 51 * 257, 65535));
  EXPECT_THAT(converted<float>(bytes, {PixelType::f32, 3, 1}), ElementsAre(0, 0.2F, 1));
  EXPECT_EQ(describe_conversion(bytes, {PixelType::u16, 3, 1, 3}),
            "repeated to 3 planes, u8 to u16 as n x 257");
  EXPECT_EQ(describe_conversion(bytes, {PixelType::u8, 3, 1}), "");
  const ImageFile floats =
      file_of(image_of<float>({PixelType::f32, 4, 1}, {-1, 0.2F, 9, std::nanf("")}));
  EXPECT_THAT(converted<u8>(floats, {PixelType::u8, 4, 1}), ElementsAre(0, 51, 255, 0));
}

TEST(ImagePixels, AreMirroredOutAndTurnedToLuma) {
  const ImageFile grey = file_of(image_of<u8>({PixelType::u8, 3, 1}, {1, 2, 3}), 255);
  EXPECT_THAT(converted<u8>(grey, {PixelType::u8, 8, 1}), ElementsAre(1, 2, 3, 3, 2, 1, 1, 2));
  const ImageFile rgb = file_of(image_of<u8>({PixelType::u8, 1, 1, 3}, {200, 100, 0}), 255, true);
  EXPECT_THAT(converted<u8>(rgb, {PixelType::u8, 1, 1}), ElementsAre(119));
}

}  // namespace
}  // namespace pixbench::testing
