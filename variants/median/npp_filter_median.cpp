#include "suites/median.h"
#include "variants/npp_support.h"

namespace pixbench::cuda {
namespace {

template <class T, class Query, class Filter>
Prepared kernel_for(Query query, Filter filter, const Shape& image, int radius,
                    const Context& context) {
  const NppStreamContext stream = npp_stream_of(context);
  const NppiSize size = size_of(image);
  const NppiSize window{2 * radius + 1, 2 * radius + 1};
  Npp32u bytes = 0;
  if (const NppStatus status = query(size, window, &bytes, NPP_BORDER_REPLICATE, stream);
      status < NPP_SUCCESS)
    return Decline{"NPP refuses this window and size, with status " + std::to_string(status)};
  return Kernel([=, buffer = allocate<Npp8u>(std::int64_t{bytes} + 1)](
                    Inputs inputs, Outputs outputs, Context& /*on*/) {
    for (std::int64_t plane = 0; plane < image.planes; ++plane) {
      require_npp(filter(inputs[0].row<T>(0, plane), step_of(inputs[0]), size, NppiPoint{0, 0},
                         outputs[0].row<T>(0, plane), step_of(outputs[0]), size, window,
                         NppiPoint{radius, radius}, buffer.get(), NPP_BORDER_REPLICATE, stream));
    }
  });
}

Prepared prepare(const Shapes& shapes, const MedianParams& params, Context& context) {
  const Shape& image = shapes.inputs[0];
  if (shapes.type == PixelType::u8)
    return kernel_for<Npp8u>(nppiFilterMedianBorderGetBufferSize_8u_C1R_Ctx,
                             nppiFilterMedianBorder_8u_C1R_Ctx, image, params.radius, context);
  if (shapes.type == PixelType::u16)
    return kernel_for<Npp16u>(nppiFilterMedianBorderGetBufferSize_16u_C1R_Ctx,
                              nppiFilterMedianBorder_16u_C1R_Ctx, image, params.radius, context);
  return kernel_for<Npp32f>(nppiFilterMedianBorderGetBufferSize_32f_C1R_Ctx,
                            nppiFilterMedianBorder_32f_C1R_Ctx, image, params.radius, context);
}

const Registration registration = register_npp_variant(
    median_suite(),
    {.name = "filter_median", .idea = "nppiFilterMedianBorder.", .prepare = prepare});

}  // namespace
}  // namespace pixbench::cuda
