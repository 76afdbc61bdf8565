#include "suites/local_laplacian.h"

#include <cmath>
#include <functional>
#include <map>
#include <memory>

#include "tests/support/images.h"
#include "tests/support/property.h"

namespace pixbench::testing {
namespace {

using u16 = std::uint16_t;

/// An image as a function on the infinite plane. Unlike the reference, this model gives no pyramid
/// level any bounds.
using Field = std::function<double(int, int)>;

Field remembered(const Field& f) {
  return [f, known = std::make_shared<std::map<std::pair<int, int>, double>>()](int x, int y) {
    const auto [entry, is_new] = known->try_emplace({x, y});
    if (is_new) entry->second = f(x, y);
    return entry->second;
  };
}

Field down(const Field& f) {
  return remembered([f](int x, int y) {
    constexpr std::array taps{1, 3, 3, 1};
    double sum = 0;
    for (int i = 0; i < 16; ++i)
      sum += taps[i % 4] * taps[i / 4] * f(2 * x - 1 + i % 4, 2 * y - 1 + i / 4);
    return sum / 64;
  });
}

/// Bilinear interpolation, with coarse pixel m centred between fine pixels 2m and 2m + 1.
double up(const Field& f, int x, int y) {
  const double u = (x - 0.5) / 2;
  const double v = (y - 0.5) / 2;
  const auto i = static_cast<int>(std::floor(u));
  const auto j = static_cast<int>(std::floor(v));
  return std::lerp(std::lerp(f(i, j), f(i + 1, j), u - i),
                   std::lerp(f(i, j + 1), f(i + 1, j + 1), u - i), v - j);
}

Field filtered_gray(const Field& luma, const LocalLaplacianParams& p) {
  const int top = p.levels - 1;
  const auto pyramid_of = [&](const Field& base) {
    std::vector<Field> levels{base};
    for (int j = 1; j < p.pyramid; ++j) levels.push_back(down(levels.back()));
    return levels;
  };
  const auto intensity = pyramid_of([=](int x, int y) { return luma(x, y) / 65535000; });
  std::vector<std::vector<Field>> stack;
  for (int k = 0; k <= top; ++k) {
    stack.push_back(pyramid_of([=](int x, int y) {
      const float scaled =
          static_cast<float>(luma(x, y)) * static_cast<float>(256.0 * top / 65535000);
      const double t = std::min<double>(std::trunc(scaled), 256 * top) / 256 - k;
      return std::lerp(1.0 * k / top, luma(x, y) / 65535000, p.beta) +
             p.alpha / top * t * std::exp(-t * t / 2);
    }));
  }
  Field result = [](int, int) { return 0; };
  for (int j = p.pyramid - 1; j >= 0; --j) {
    result = remembered([=](int x, int y) {
      const double v = intensity[j](x, y) * top;
      const int li = std::clamp(static_cast<int>(v), 0, top - 1);
      const auto band = [&](int k) {
        return stack[k][j](x, y) - (j + 1 < p.pyramid ? up(stack[k][j + 1], x, y) : 0);
      };
      return std::lerp(band(li), band(li + 1), v - li) + up(result, x, y);
    });
  }
  return result;
}

TEST(LocalLaplacianReference, MatchesTheFormulasOnAnEndlessPlane) {
  expect_property(25, [] {
    const Image image =
        generated("noise", {PixelType::u16, any_from(1, 13), any_from(1, 13), 3}, any_from(0, 99));
    const ConstView input = image.view();
    const LocalLaplacianParams p{static_cast<int>(any_from(2, 5)), static_cast<int>(any_from(1, 4)),
                                 *rc::gen::element(-2.0, 0.3, 1.0),
                                 *rc::gen::element(0.0, 0.6, 1.0, 2.0)};
    const Image output = std::move(compute(
        "local_laplacian", image,
        {{"levels", p.levels}, {"pyramid", p.pyramid}, {"alpha", p.alpha}, {"beta", p.beta}})[0]);
    const Field luma = [=](int x, int y) {
      return 299 * input.nearest<u16>(x, y, 0) + 587 * input.nearest<u16>(x, y, 1) +
             114 * input.nearest<u16>(x, y, 2);
    };
    const Field filtered = filtered_gray(luma, p);
    for (int i = 0; i < input.shape().pixels(); ++i) {
      const auto [x, y, c] = std::array<int, 3>{static_cast<int>(i % input.width),
                                                static_cast<int>(i / input.width % input.height),
                                                static_cast<int>(i / input.width / input.height)};
      const double colour = filtered(x, y) * (input.at<u16>(x, y, c) / 65535.0 + 0.01) /
                            (luma(x, y) / 65535000 + 0.01);
      const double dropped = 65535 * std::clamp(colour, 0.0, 1.0) - output.view().at<u16>(x, y, c);
      RC_ASSERT(dropped > -1e-6);
      RC_ASSERT(dropped < 1 + 1e-6);
    }
  });
}

TEST(LocalLaplacianReference, LeavesAGreyImageAloneWithoutDetailGain) {
  std::vector<u16> grey = pixels_of<u16>(generated("scene", {PixelType::u16, 61, 47}));
  std::vector<u16> rgb;
  for (int c = 0; c < 3; ++c) rgb.insert(rgb.end(), grey.begin(), grey.end());
  const auto output = pixels_of<u16>(
      compute("local_laplacian", image_of({PixelType::u16, 61, 47, 3}, rgb), {{"alpha", 0.0}})[0]);
  for (std::size_t i = 0; i < rgb.size(); ++i) ASSERT_NEAR(output[i], rgb[i], 1);
}

}  // namespace
}  // namespace pixbench::testing
