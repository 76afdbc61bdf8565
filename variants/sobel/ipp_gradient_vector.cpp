// IPP's horizontal gradient has the opposite sign. It is negated a few rows at a time, while those
// rows are still in the cache.

#include "suites/sobel.h"
#include "variants/ipp_support.h"

namespace pixbench {
namespace {

constexpr std::int64_t strip_bytes = 128 << 10;

template <class T, class Gradient, class Filter, class Negate>
Kernel kernel_for(Filter filter, Negate negate, const Shapes& shapes, const Context& context) {
  const Shape& image = shapes.outputs[0];
  const PeerBands bands(image, context, 16);
  const auto width = static_cast<int>(image.width);
  const int strip_rows = static_cast<int>(std::min<std::int64_t>(
      bands.most_rows(), std::max<std::int64_t>(4, strip_bytes / (width * sizeof(Gradient)))));
  int bytes = 0;
  // The last strip may be shorter, and a short strip can need a larger buffer than a tall one.
  for (int rows = 1; rows <= strip_rows; ++rows) {
    int own = 0;
    require_ipp(ippiGradientVectorGetBufferSize({width, rows}, ippMskSize3x3, ipp_type(shapes.type),
                                                1, &own));
    bytes = std::max(bytes, own);
  }
  return [=, buffers = ipp_buffers(context, bytes)](Inputs inputs, Outputs outputs,
                                                    Context& on) mutable {
    bands.each(on, [&](const PeerBand& band, int thread) {
      const int end = band.first + band.rows;
      for (int y = band.first; y < end; y += strip_rows) {
        const PeerBand strip{y, std::min(strip_rows, end - y), band.plane};
        require_ipp(filter(inputs[0].row<T>(y, band.plane), step_of(inputs[0]),
                           outputs[0].row<Gradient>(y, band.plane), step_of(outputs[0]),
                           outputs[1].row<Gradient>(y, band.plane), step_of(outputs[1]), nullptr, 0,
                           nullptr, 0, size_of(inputs[0], strip), ippMskSize3x3, ippNormL1,
                           border_of(inputs[0], strip), 0, buffers[thread].data()));
        for (int row = y; row < y + strip.rows; ++row)
          require_ipp(negate(outputs[0].row<Gradient>(row, band.plane), width));
      }
    });
  };
}

Prepared prepare(const Shapes& shapes, const NoParams& /*params*/, Context& context) {
  if (shapes.type == PixelType::u8)
    return kernel_for<Ipp8u, Ipp16s>(
        ippiGradientVectorSobel_8u16s_C1R,
        [](Ipp16s* row, int width) { return ippsSubCRev_16s_ISfs(0, row, width, 0); }, shapes,
        context);
  return kernel_for<Ipp32f, Ipp32f>(
      ippiGradientVectorSobel_32f_C1R,
      [](Ipp32f* row, int width) { return ippsSubCRev_32f_I(0, row, width); }, shapes, context);
}

const Registration registration = register_ipp_variant(
    sobel_suite(),
    {.name = "gradient_vector",
     .idea = "ippiGradientVectorSobel, with its dx negated while it is in the cache.",
     .prepare = prepare});

}  // namespace
}  // namespace pixbench
