#include <array>

#include "suites/sobel.h"
#include "variants/vips_support.h"

namespace pixbench {
namespace {

vips::VImage gradient(const vips::VImage& input, std::size_t port) {
  std::array<std::array<double, 9>, 2> weights{
      {{-1, 0, 1, -2, 0, 2, -1, 0, 1}, {-1, -2, -1, 0, 0, 0, 1, 2, 1}}};
  const vips::VImage mask = vips::VImage::new_matrix(3, 3, weights.at(port).data(), 9);
  // An integer convolution clips to its input's type, which must therefore be signed.
  const bool is_integer = input.format() == VIPS_FORMAT_UCHAR;
  return (is_integer ? input.cast(VIPS_FORMAT_SHORT) : input)
      .conv(mask, vips::VImage::option()->set(
                      "precision", is_integer ? VIPS_PRECISION_INTEGER : VIPS_PRECISION_FLOAT));
}

const Registration registration = register_variant(
    sobel_suite(), {.name = "vips/convolutions",
                    .idea = "vips_conv for each gradient, with the operation cache off.",
                    .role = Role::peer,
                    .prepare = [](const Shapes&, const NoParams&,
                                  Context& context) { return through_vips(context, gradient); },
                    .screen = screen_for_vips<NoParams>});

}  // namespace
}  // namespace pixbench
