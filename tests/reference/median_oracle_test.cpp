#include "tests/support/images.h"
#include "tests/support/property.h"

namespace pixbench::testing {
namespace {

TEST(MedianOracle, AgreesWithTheReference) {
  expect_property(120, [] {
    const PixelType type = *rc::gen::element(PixelType::u8, PixelType::u16, PixelType::f32);
    const std::string dataset =
        *rc::gen::element<std::string>("noise", "scene", "extremes", "specials", "infinities");
    const Image input = generated(dataset, {type, any_from(1, 45), any_from(1, 45), any_from(1, 2)},
                                  any_from(0, 99));
    const ParamValues params{{"radius", any_from(0, 6)}};
    with_sample_type(type, [&]<class T>(T) {
      RC_ASSERT(pixels_of<T>(compute("median", input, params, Role::oracle)[0]) ==
                pixels_of<T>(compute("median", input, params)[0]));
    });
  });
}

TEST(MedianOracle, AgreesOnTheLargestWindow) {
  const Image input = generated("noise", {PixelType::u16, 5, 4});
  const ParamValues params{{"radius", 255}};
  EXPECT_EQ(pixels_of<std::uint16_t>(compute("median", input, params, Role::oracle)[0]),
            pixels_of<std::uint16_t>(compute("median", input, params)[0]));
}

}  // namespace
}  // namespace pixbench::testing
