#include "suites/median.h"
#include "variants/ipp_support.h"

namespace pixbench {
namespace {

template <class T, class Filter>
Kernel kernel_for(Filter filter, const Shape& image, int radius, const Context& context) {
  const PeerBands bands(image, context, 2 * radius + 1);
  const IppiSize window{2 * radius + 1, 2 * radius + 1};
  int bytes = 0;
  require_ipp(ippiFilterMedianBorderGetBufferSize(
      {static_cast<int>(image.width), bands.most_rows()}, window, ipp_type(image.type), 1, &bytes));
  return [=, buffers = ipp_buffers(context, bytes)](Inputs inputs, Outputs outputs,
                                                    Context& on) mutable {
    bands.each(on, [&](const PeerBand& band, int thread) {
      require_ipp(filter(inputs[0].row<T>(band.first, band.plane), step_of(inputs[0]),
                         outputs[0].row<T>(band.first, band.plane), step_of(outputs[0]),
                         size_of(inputs[0], band), window, border_of(inputs[0], band), 0,
                         buffers[thread].data()));
    });
  };
}

Prepared prepare(const Shapes& shapes, const MedianParams& params, Context& context) {
  const Shape& image = shapes.inputs[0];
  if (shapes.type == PixelType::u8)
    return kernel_for<Ipp8u>(ippiFilterMedianBorder_8u_C1R, image, params.radius, context);
  if (shapes.type == PixelType::u16)
    return kernel_for<Ipp16u>(ippiFilterMedianBorder_16u_C1R, image, params.radius, context);
  return kernel_for<Ipp32f>(ippiFilterMedianBorder_32f_C1R, image, params.radius, context);
}

const Registration registration = register_ipp_variant(
    median_suite(),
    {.name = "filter_median", .idea = "ippiFilterMedianBorder.", .prepare = prepare});

}  // namespace
}  // namespace pixbench
