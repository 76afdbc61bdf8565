#include "suites/edges.h"

#include <array>
#include <cmath>

#include <pixbench/variant.h>

#include "reference/bilateral_grid.h"
#include "reference/sobel.h"

namespace pixbench {
namespace {

void edges(Inputs inputs, Outputs outputs, const NoParams& /*params*/) {
  const Shape shape{PixelType::f32, inputs[0].width, inputs[0].height};
  std::array<std::vector<float>, 3> pixels;
  for (std::vector<float>& image : pixels) image.resize(shape.pixels());
  const auto view = [&](int image) { return View::dense(pixels[image].data(), shape); };
  const View gray = view(0), smooth = view(1), dx = view(0), dy = view(2);

  for (std::int64_t plane = 0; plane < inputs[0].planes; ++plane) {
    const auto each_pixel = [&](auto visit) {
      for (std::int64_t y = 0; y < shape.height; ++y) {
        for (std::int64_t x = 0; x < shape.width; ++x) visit(x, y);
      }
    };
    each_pixel([&](auto x, auto y) {
      gray.at<float>(x, y) = inputs[0].at<std::uint8_t>(x, y, plane) / 255.0F;
    });
    reference::bilateral_grid(std::array<ConstView, 1>{gray}, std::array{smooth}, edges_grid);
    for (float& value : pixels[1]) value = static_cast<float>(value * std::sqrt(double{value}));
    reference::sobel(std::array<ConstView, 1>{smooth}, std::array{dx, dy}, {});
    each_pixel([&](auto x, auto y) {
      const double across = dx.at<float>(x, y), down = dy.at<float>(x, y);
      outputs[0].at<std::uint8_t>(x, y, plane) = static_cast<std::uint8_t>(
          std::min(255.0, 255 * std::sqrt(across * across + down * down)));
    });
  }
}

const Registration registration = register_reference(edges_suite(), edges);

}  // namespace
}  // namespace pixbench
