#include "suites/sobel.h"
#include "variants/ipp_support.h"

namespace pixbench {
namespace {

template <class T, class Gradient, class Filter>
Kernel kernel_for(Filter across, Filter down, const Shapes& shapes, const Context& context) {
  const Shape& image = shapes.outputs[0];
  const PeerBands bands(image, context, 16);
  int bytes = 0;
  for (const auto query :
       {ippiFilterSobelNegVertBorderGetBufferSize, ippiFilterSobelHorizBorderGetBufferSize}) {
    int own = 0;
    require_ipp(query({static_cast<int>(image.width), bands.most_rows()}, ippMskSize3x3,
                      ipp_type(shapes.type), ipp_type(image.type), 1, &own));
    bytes = std::max(bytes, own);
  }
  return [=, buffers = ipp_buffers(context, bytes)](Inputs inputs, Outputs outputs,
                                                    Context& on) mutable {
    bands.each(on, [&](const PeerBand& band, int thread) {
      for (const int port : {0, 1}) {
        require_ipp((port == 0 ? across : down)(
            inputs[0].row<T>(band.first, band.plane), step_of(inputs[0]),
            outputs[port].row<Gradient>(band.first, band.plane), step_of(outputs[port]),
            size_of(inputs[0], band), ippMskSize3x3, border_of(inputs[0], band), 0,
            buffers[thread].data()));
      }
    });
  };
}

Prepared prepare(const Shapes& shapes, const NoParams& /*params*/, Context& context) {
  if (shapes.type == PixelType::u8)
    return kernel_for<Ipp8u, Ipp16s>(ippiFilterSobelNegVertBorder_8u16s_C1R,
                                     ippiFilterSobelHorizBorder_8u16s_C1R, shapes, context);
  return kernel_for<Ipp32f, Ipp32f>(ippiFilterSobelNegVertBorder_32f_C1R,
                                    ippiFilterSobelHorizBorder_32f_C1R, shapes, context);
}

const Registration registration = register_ipp_variant(
    sobel_suite(), {.name = "two_filters",
                    .idea = "ippiFilterSobelNegVertBorder, and then ippiFilterSobelHorizBorder.",
                    .prepare = prepare});

}  // namespace
}  // namespace pixbench
