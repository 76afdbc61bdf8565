#include <memory>

#include "suites/histogram.h"
#include "variants/histogram/peer_counts.h"
#include "variants/histogram/peer_screen.h"
#include "variants/ipp_support.h"

namespace pixbench {
namespace {

template <class T, class Count>
Kernel kernel_for(Count count, const Shape& image, const HistogramParams& params,
                  const Context& context) {
  const PeerBands bands(image, context, 16);
  int levels = params.bins + 1;
  auto lowest = static_cast<float>(params.min);
  auto highest = static_cast<float>(params.max);
  int spec_bytes = 0;
  int bytes = 0;
  require_ipp(ippiHistogramGetBufferSize(ipp_type(image.type),
                                         {static_cast<int>(image.width), bands.most_rows()},
                                         &levels, 1, 1, &spec_bytes, &bytes));
  // The specification may point into itself, so it must not be copied.
  const auto storage = std::make_shared<IppBuffer>(spec_bytes);
  auto* spec = reinterpret_cast<IppiHistogramSpec*>(storage->data());
  require_ipp(ippiHistogramUniformInit(ipp_type(image.type), &lowest, &highest, &levels, 1, spec));
  return [count, bands, storage, spec, buffers = ipp_buffers(context, bytes),
          counts = std::vector(context.threads(), std::vector<Ipp32u>(params.bins))](
             Inputs inputs, Outputs outputs, Context& on) mutable {
    add_counts_of_bands(bands, outputs[0], on, [&](const PeerBand& band, int thread) {
      require_ipp(count(inputs[0].row<T>(band.first, band.plane), step_of(inputs[0]),
                        size_of(inputs[0], band), counts[thread].data(), spec,
                        buffers[thread].data()));
      return counts[thread].data();
    });
  };
}

Prepared prepare(const Shapes& shapes, const HistogramParams& params, Context& context) {
  if (!has_whole_bins(shapes.type, params))
    return Decline{"IPP rounds the edges of bins that are not whole values of the type"};
  return shapes.type == PixelType::u8
             ? kernel_for<Ipp8u>(ippiHistogram_8u_C1R, shapes.inputs[0], params, context)
             : kernel_for<Ipp16u>(ippiHistogram_16u_C1R, shapes.inputs[0], params, context);
}

std::optional<Decline> screen(Inputs inputs, Outputs /*outputs*/, const HistogramParams& params) {
  return screen_for_peer("IPP", inputs[0], params, std::numeric_limits<int>::max(),
                         [&](auto value) { return bin_within_range(value, params); });
}

const Registration registration = register_ipp_variant(
    histogram_suite(),
    {.name = "histogram",
     .idea = "ippiHistogram, on the images for which it computes the same counts.",
     .types = {PixelType::u8, PixelType::u16},
     .prepare = prepare,
     .screen = screen});

}  // namespace
}  // namespace pixbench
