#include "suites/gaussian.h"
#include "variants/npp_support.h"

namespace pixbench::cuda {
namespace {

template <class T, class Filter>
Kernel kernel_for(Filter filter, const Shape& image, double sigma, const Context& context) {
  const std::vector<double> exact = gaussian_weights(sigma);
  return [=, taps = static_cast<int>(exact.size()),
          weights = upload(std::vector<float>(exact.begin(), exact.end()), context),
          stream = npp_stream_of(context)](Inputs inputs, Outputs outputs, Context& /*on*/) {
    for (std::int64_t plane = 0; plane < image.planes; ++plane) {
      require_npp(filter(inputs[0].row<T>(0, plane), step_of(inputs[0]), size_of(image),
                         NppiPoint{0, 0}, outputs[0].row<T>(0, plane), step_of(outputs[0]),
                         size_of(image), taps, weights.get(), NPP_BORDER_REPLICATE, stream));
    }
  };
}

Prepared prepare(const Shapes& shapes, const GaussianParams& params, Context& context) {
  const Shape& image = shapes.inputs[0];
  if (shapes.type == PixelType::u8)
    return kernel_for<Npp8u>(nppiFilterGaussAdvancedBorder_8u_C1R_Ctx, image, params.sigma,
                             context);
  if (shapes.type == PixelType::u16)
    return kernel_for<Npp16u>(nppiFilterGaussAdvancedBorder_16u_C1R_Ctx, image, params.sigma,
                              context);
  return kernel_for<Npp32f>(nppiFilterGaussAdvancedBorder_32f_C1R_Ctx, image, params.sigma,
                            context);
}

const Registration registration = register_npp_variant(
    gaussian_suite(), {.name = "filter_gauss",
                       .idea = "nppiFilterGaussAdvancedBorder, with the suite's weights.",
                       .prepare = prepare});

}  // namespace
}  // namespace pixbench::cuda
