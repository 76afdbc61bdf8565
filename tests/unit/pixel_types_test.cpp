#include <bit>
#include <cmath>

#include <gtest/gtest.h>

#include "tests/support/images.h"

namespace pixbench::testing {
namespace {

/// Released code has an overload for each of the six types, and no other would compile.
template <class T>
constexpr int released_number();
template <>
constexpr int released_number<std::uint8_t>() {
  return 0;
}
template <>
constexpr int released_number<std::uint16_t>() {
  return 1;
}
template <>
constexpr int released_number<std::int16_t>() {
  return 2;
}
template <>
constexpr int released_number<std::uint32_t>() {
  return 3;
}
template <>
constexpr int released_number<float>() {
  return 4;
}
template <>
constexpr int released_number<Complex64>() {
  return 5;
}

TEST(PixelTypes, ReleasedCodeVisitsTheSameSix) {
  constexpr auto number = []<class T>(T) { return released_number<T>(); };
  static_assert(with_pixel_type(PixelType::c64, number) == 5);
  int next = 0;
  for (const PixelType type : all_pixel_types) EXPECT_EQ(with_pixel_type(type, number), next++);
  EXPECT_EQ(next, 6);
  EXPECT_THROW(with_pixel_type(PixelType::f64, number), InputError);
}

TEST(PixelTypes, EachHasItsNameAndSize) {
  for (const PixelType type : known_pixel_types) {
    EXPECT_EQ(type_named(type_name(type)), type);
    EXPECT_EQ(8 * pixel_bytes(type), std::stoi(std::string(type_name(type).substr(1))));
    EXPECT_EQ(with_any_pixel_type(type, [](auto pixel) { return std::int64_t{sizeof pixel}; }),
              pixel_bytes(type));
  }
}

TEST(PixelTypes, DatasetsSpanTheNewerTypes) {
  const Shape shape{PixelType::s8, 64, 1};
  const auto ends = []<class T>(const std::vector<T>& pixels) {
    const auto [least, greatest] = std::minmax_element(pixels.begin(), pixels.end());
    return std::pair<double, double>(*least, *greatest);
  };
  EXPECT_EQ(ends(pixels_of<std::int8_t>(generated("extremes", shape))), std::pair(-128.0, 127.0));
  EXPECT_EQ(ends(pixels_of<std::int32_t>(generated("extremes", shape.as(PixelType::s32)))),
            std::pair(-0x1p31, 0x1p31 - 256));
  EXPECT_EQ(ends(pixels_of<Float16>(generated("extremes", shape.as(PixelType::f16)))),
            std::pair(0.0, 1 - 0x1p-11));
  EXPECT_EQ(ends(pixels_of<double>(generated("extremes", shape.as(PixelType::f64)))),
            std::pair(0.0, 1 - 0x1p-24));
}

TEST(Float16, HasTheStandardsValues) {
  EXPECT_EQ(Float16(1).bits, 0x3c00);
  EXPECT_EQ(Float16(-2).bits, 0xc000);
  EXPECT_EQ(Float16(0x1p-24).bits, 1);
  EXPECT_EQ(Float16(65519).bits, 0x7bff);
  EXPECT_EQ(Float16(65520).bits, 0x7c00);
  EXPECT_TRUE(std::isnan(static_cast<float>(Float16(std::nan("")))));
}

TEST(Float16, EveryValueSurvivesAndEveryTieRoundsToEven) {
  for (std::uint16_t bits = 0; bits < 0x7bff; ++bits) {
    const double value = std::bit_cast<Float16>(bits);
    const double next = std::bit_cast<Float16>(static_cast<std::uint16_t>(bits + 1));
    ASSERT_EQ(Float16(value).bits, bits);
    ASSERT_EQ(Float16(-value).bits, bits | 0x8000);
    ASSERT_EQ(Float16((value + next) / 2).bits, bits + bits % 2);
  }
}

}  // namespace
}  // namespace pixbench::testing
