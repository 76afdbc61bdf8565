#include <memory>

#include "suites/gaussian.h"
#include "variants/ipp_support.h"

namespace pixbench {
namespace {

template <class T, class Filter>
Kernel kernel_for(Filter filter, const Shape& image, double sigma, const Context& context) {
  const auto side = static_cast<int>(gaussian_weights(sigma).size());
  const PeerBands bands(image, context, side);
  const IppiSizeL size{image.width, bands.most_rows()};
  IppSizeL spec_bytes = 0;
  IppSizeL initial_bytes = 0;
  IppSizeL bytes = 0;
  require_ipp(
      ippiFilterGaussianGetSpecSize_L(side, ipp_type(image.type), 1, &spec_bytes, &initial_bytes));
  require_ipp(ippiFilterGaussianGetBufferSize_L(size, side, ipp_type(image.type), ippBorderRepl, 1,
                                                &bytes));
  const auto storage = std::make_shared<IppBuffer>(spec_bytes);
  auto* spec = reinterpret_cast<IppFilterGaussianSpec*>(storage->data());
  std::vector<IppBuffer> buffers =
      ipp_buffers(context, static_cast<int>(std::max(bytes, initial_bytes)));
  require_ipp(ippiFilterGaussianInit_L(size, side, static_cast<float>(sigma), ippBorderRepl,
                                       ipp_type(image.type), 1, spec, buffers[0].data()));
  return
      [filter, bands, storage, spec, buffers](Inputs inputs, Outputs outputs, Context& on) mutable {
        bands.each(on, [&](const PeerBand& band, int thread) {
          const T unused = 0;
          require_ipp(filter(inputs[0].row<T>(band.first, band.plane), step_of(inputs[0]),
                             outputs[0].row<T>(band.first, band.plane), step_of(outputs[0]),
                             {inputs[0].width, band.rows}, border_of(inputs[0], band), &unused,
                             spec, buffers[thread].data()));
        });
      };
}

Prepared prepare(const Shapes& shapes, const GaussianParams& params, Context& context) {
  const Shape& image = shapes.inputs[0];
  if (shapes.type == PixelType::u8)
    return kernel_for<Ipp8u>(ippiFilterGaussian_8u_C1R_L, image, params.sigma, context);
  if (shapes.type == PixelType::u16)
    return kernel_for<Ipp16u>(ippiFilterGaussian_16u_C1R_L, image, params.sigma, context);
  return kernel_for<Ipp32f>(ippiFilterGaussian_32f_C1R_L, image, params.sigma, context);
}

const Registration registration = register_ipp_variant(
    gaussian_suite(),
    {.name = "filter_gaussian", .idea = "ippiFilterGaussian.", .prepare = prepare});

}  // namespace
}  // namespace pixbench
