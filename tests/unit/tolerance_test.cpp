#include <cmath>
#include <functional>
#include <numeric>

#include <gtest/gtest.h>

#include "harness/check/expected_outputs.h"
#include "tests/support/images.h"

namespace pixbench::testing {
namespace {

const Shape tolerance_shape{PixelType::f32, 1000, 400};

/// Compares an image of ones, after `spoil` has changed it, with ones that `prepare` has changed.
PixelComparison compare_spoiled(const Bound& bound, const std::function<void(const View&)>& spoil,
                                const std::function<void(const View&)>& prepare = nullptr) {
  Image image = image_of(tolerance_shape, std::vector<float>(tolerance_shape.pixels(), 1));
  if (prepare) prepare(image.view());
  ExpectedOutputs expected({tolerance_shape}, 0);
  expected.store(0, image.view(), 0);
  spoil(image.view());
  return expected.compare(0, image.view(), 0, bound);
}

auto scattering(int count) {
  return [count](const View& view) {
    for (int i = 0; i < count; ++i) view.at<float>(i * 7 % 1000, i % 400) = 5;
  };
}

TEST(Tolerance, AllowsTheShareOfOutliersAndNoMore) {
  const Bound bound{.outliers = 1e-3};
  const PixelComparison found = compare_spoiled(bound, scattering(400));
  EXPECT_EQ(std::tuple(found.wrong, found.outliers, found.max_error), std::tuple(0, 400, 4.0));
  EXPECT_EQ(compare_spoiled(bound, scattering(401)).wrong, 401);
  EXPECT_EQ(compare_spoiled({}, scattering(1)).wrong, 1);
}

TEST(Tolerance, AWrongRowOrColumnOrAnUnwrittenPixelIsNoOutlier) {
  const Bound bound{.outliers = 1e-2};
  EXPECT_EQ(compare_spoiled(bound,
                            [](const View& view) { std::fill_n(view.row<float>(399), 1000, 0.0F); })
                .wrong,
            1000);
  EXPECT_EQ(compare_spoiled(bound,
                            [](const View& view) {
                              for (int y = 0; y < 400; ++y) view.at<float>(999, y) = 0;
                            })
                .wrong,
            400);
  const auto poison_one = [&](const View& view) {
    const View first = View::dense(view.data, {PixelType::f32, 1, 1});
    poison(first, first, bound);
  };
  EXPECT_EQ(compare_spoiled(bound, poison_one).unwritten, 1);
}

TEST(Tolerance, ARelativeOneFollowsEachPixelAndIgnoresAFewHugeOnes) {
  const Bound bound{.relative = 1e-4};
  const auto with_huge_row = [](const View& view) { std::fill_n(view.row<float>(0), 1000, 1e9F); };
  const auto adding = [](int y, float error) {
    return [=](const View& view) { view.at<float>(3, y) += error; };
  };
  EXPECT_EQ(compare_spoiled(bound, adding(1, 1.9e-4F), with_huge_row).wrong, 0);
  EXPECT_EQ(compare_spoiled(bound, adding(1, 2.1e-4F), with_huge_row).wrong, 1);
  EXPECT_EQ(compare_spoiled(bound, adding(0, 9e4F), with_huge_row).wrong, 0);
  EXPECT_EQ(compare_spoiled(bound, adding(0, 11e4F), with_huge_row).wrong, 1);
}

TEST(Tolerance, AWrongTileOrANanIsNoOutlier) {
  const Bound bound{.relative = 1e-4, .outliers = 1e-2};
  const auto filling = [](int count, float value) {
    return [=](const View& view) { std::fill_n(view.row<float>(7) + 9, count, value); };
  };
  EXPECT_EQ(compare_spoiled(bound, filling(15, 0)).wrong, 0);
  EXPECT_EQ(compare_spoiled(bound, filling(16, 0)).wrong, 16);
  EXPECT_EQ(compare_spoiled(bound, filling(40, 1.001F)).outliers, 40);
  EXPECT_EQ(compare_spoiled(bound, filling(1, std::nanf(""))).wrong, 1);
  EXPECT_EQ(compare_spoiled(bound, filling(1, 1), filling(1, std::nanf(""))).outliers, 1);
}

TEST(Tolerance, ARelativeOneAllowsOneStepOfAnImageButNotOfAMask) {
  const Shape shape{PixelType::u8, 3, 1};
  const auto wrong_around = [&](std::uint8_t level, const Bound& bound) {
    ExpectedOutputs expected({shape}, 0);
    expected.store(0, image_of(shape, std::vector(3, level)).view(), 0);
    std::vector<std::uint8_t> actual(3);
    std::iota(actual.begin(), actual.end(), level);
    return expected.compare(0, image_of(shape, actual).view(), 0, bound).wrong;
  };
  EXPECT_EQ(wrong_around(90, {.relative = 1e-4}), 1);
  EXPECT_EQ(wrong_around(90, {}), 2);
  EXPECT_EQ(wrong_around(1, {.relative = 1e-4}), 2);
}

}  // namespace
}  // namespace pixbench::testing
