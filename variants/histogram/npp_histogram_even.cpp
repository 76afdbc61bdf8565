#include "suites/histogram.h"
#include "variants/histogram/peer_screen.h"
#include "variants/npp_support.h"

namespace pixbench::cuda {
namespace {

template <class T, class Query, class Count>
Kernel kernel_for(Query query, Count count, const Shape& image, const HistogramParams& params,
                  const Context& context) {
  const NppStreamContext stream = npp_stream_of(context);
  std::size_t bytes = 0;
  require_npp(query(size_of(image), params.bins + 1, &bytes, stream));
  return [=, buffer = allocate<Npp8u>(static_cast<std::int64_t>(bytes) + 1)](
             Inputs inputs, Outputs outputs, Context& /*on*/) {
    for (std::int64_t plane = 0; plane < image.planes; ++plane) {
      require_npp(count(inputs[0].row<T>(0, plane), step_of(inputs[0]), size_of(image),
                        outputs[0].row<Npp32s>(0, plane), params.bins + 1,
                        static_cast<Npp32s>(params.min), static_cast<Npp32s>(params.max),
                        buffer.get(), stream));
    }
  };
}

Prepared prepare(const Shapes& shapes, const HistogramParams& params, Context& context) {
  if (!has_whole_bins(shapes.type, params))
    return Decline{"NPP rounds the edges of bins that are not whole values of the type"};
  const Shape& image = shapes.inputs[0];
  return shapes.type == PixelType::u8
             ? kernel_for<Npp8u>(nppiHistogramEvenGetBufferSize_8u_C1R_Ctx,
                                 nppiHistogramEven_8u_C1R_Ctx, image, params, context)
             : kernel_for<Npp16u>(nppiHistogramEvenGetBufferSize_16u_C1R_Ctx,
                                  nppiHistogramEven_16u_C1R_Ctx, image, params, context);
}

std::optional<Decline> screen(Inputs inputs, Outputs /*outputs*/, const HistogramParams& params) {
  return screen_for_peer("NPP", inputs[0], params, std::numeric_limits<int>::max(),
                         [&](auto value) { return bin_within_range(value, params); });
}

const Registration registration = register_npp_variant(
    histogram_suite(),
    {.name = "histogram_even",
     .idea = "nppiHistogramEven, on the images for which it computes the same counts.",
     .types = {PixelType::u8, PixelType::u16},
     .prepare = prepare,
     .screen = screen});

}  // namespace
}  // namespace pixbench::cuda
