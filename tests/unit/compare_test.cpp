#include "harness/check/compare.h"

#include <cmath>
#include <limits>
#include <tuple>

#include "harness/check/guarded_image.h"
#include "tests/support/images.h"
#include "tests/support/property.h"

namespace pixbench::testing {
namespace {

std::int64_t wrong_floats(float actual, float expected, const Bound& bound) {
  const Shape one{PixelType::f32, 1, 1};
  return compare(image_of<float>(one, {actual}).view(), image_of<float>(one, {expected}).view(),
                 bound)
      .wrong;
}

TEST(Compare, NoToleranceAdmitsANanOrAnInfinity) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  EXPECT_EQ(wrong_floats(std::nanf(""), 1, {1e300}), 1);
  EXPECT_EQ(wrong_floats(1, std::nanf(""), {1e300}), 1);
  EXPECT_EQ(wrong_floats(infinity, 1, {1e300}), 1);
  EXPECT_EQ(wrong_floats(infinity, -infinity, {1e300}), 1);
  EXPECT_EQ(wrong_floats(infinity, infinity, {}), 0);
}

TEST(Compare, SignedZerosDifferOnlyInBits) {
  EXPECT_EQ(wrong_floats(0.0F, -0.0F, {}), 0);
  EXPECT_EQ(wrong_floats(0.0F, -0.0F, {.bitwise = true}), 1);
  EXPECT_EQ(wrong_floats(std::nanf("1"), std::nanf("2"), {.bitwise = true}), 1);
}

TEST(Compare, SaysWhereAndByHowMuch) {
  const Shape shape{PixelType::u16, 3, 3};
  const Image expected = image_of<std::uint16_t>(shape, {5, 5, 5, 5, 5, 5, 5, 5, 5});
  const Image actual = image_of<std::uint16_t>(shape, {7, 3, 5, 5, 5, 8, 5, 0, 5});
  const PixelComparison found = compare(actual.view(), expected.view(), {2});
  EXPECT_EQ(found.wrong, 2);
  EXPECT_EQ(found.max_error, 5);
  EXPECT_EQ(std::tuple(found.first.x, found.first.y, found.first_expected, found.first_actual),
            std::tuple(2, 1, "5", "8"));
  EXPECT_EQ(std::tuple(found.least.x, found.least.y, found.greatest.x, found.greatest.y),
            std::tuple(1, 1, 2, 2));
}

TEST(Compare, PoisonPassesForNoExpectedValue) {
  for (const PixelType type : known_pixel_types) {
    const Image expected = generated("every_value", {type, 256, 256});
    Image output(expected.shape());
    poison(output.view(), expected.view(), {2});
    const PixelComparison found = compare(output.view(), expected.view(), {2});
    EXPECT_EQ(found.wrong, 65536) << type_name(type);
    EXPECT_EQ(found.unwritten, 65536) << type_name(type);
  }
}

TEST(GuardedImage, MarkersCoverExactlyTheBytesOutsideTheView) {
  expect_property(150, [] {
    const Shape shape{*rc::gen::elementOf(known_pixel_types), any_from(1, 600), any_from(1, 9),
                      any_from(1, 3)};
    const Layout layout{*rc::gen::element<std::int64_t>(0, 1, 13, 700, 8192, 1 << 28),
                        any_from(0, 5)};
    const GuardedImage image(place(shape, layout, *rc::gen::element(Anchor::start, Anchor::end)));
    std::int64_t mapped = 0;
    for (const auto& [begin, end] : image.placement().used_pages()) mapped += end - begin;
    constexpr std::byte marker{0xa5};
    RC_ASSERT(image.damaged_markers(marker).bytes == mapped - shape.bytes());
    image.write_markers(marker);
    RC_ASSERT(largest_finite_magnitude(image.view()) == 0);
    fill_from_dataset("noise", 1, image.view(), 0, shape.height);
    RC_ASSERT(image.damaged_markers(marker).bytes == 0);
  });
}

TEST(GuardedImageDeathTest, AGuardTouchesTheAnchoredEndOfEveryFarRow) {
  const Shape shape{PixelType::u8, 10, 3};
  const auto touch = [&](Anchor anchor, std::int64_t x) {
    const GuardedImage image(place(shape, {.pad = 8192}, anchor));
    [[maybe_unused]] const volatile std::uint8_t read = image.view().at<std::uint8_t>(x, 1);
  };
  touch(Anchor::start, 10);
  touch(Anchor::end, -1);
  EXPECT_DEATH(touch(Anchor::start, -1), "");
  EXPECT_DEATH(touch(Anchor::end, 10), "");
}

}  // namespace
}  // namespace pixbench::testing
