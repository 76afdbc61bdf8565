#include "suites/gaussian.h"
#include "variants/vips_support.h"

namespace pixbench {
namespace {

Prepared prepare(const Shapes& /*shapes*/, const GaussianParams& params, Context& context) {
  return through_vips(context, [weights = gaussian_weights(params.sigma)](const vips::VImage& input,
                                                                          std::size_t /*port*/) {
    const auto taps = static_cast<int>(weights.size());
    const vips::VImage mask =
        vips::VImage::new_matrix(taps, 1, const_cast<double*>(weights.data()), taps);
    // Its integer precision, which vips_gaussblur has by default, is outside the tolerance.
    return input.convsep(mask, vips::VImage::option()->set("precision", VIPS_PRECISION_FLOAT))
        .cast(input.format());
  });
}

const Registration registration = register_variant(
    gaussian_suite(), {.name = "vips/separable_convolution",
                       .idea = "vips_convsep in f32, with the operation cache off.",
                       .role = Role::peer,
                       .prepare = prepare,
                       .screen = screen_for_vips<GaussianParams>});

}  // namespace
}  // namespace pixbench
