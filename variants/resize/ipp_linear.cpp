#include <memory>

#include "variants/ipp_support.h"
#include "variants/resize/peer_cases.h"

namespace pixbench {
namespace {

Prepared prepare(const Shapes& shapes, const ResizeParams& params, Context& context) {
  if (const auto decline = why_a_library_differs("IPP", shapes, params)) return *decline;
  const IppiSize from{static_cast<int>(shapes.inputs[0].width),
                      static_cast<int>(shapes.inputs[0].height)};
  const IppiSize to{static_cast<int>(shapes.outputs[0].width),
                    static_cast<int>(shapes.outputs[0].height)};
  if (std::min(from.width, from.height) < 2) return Decline{"ippiResizeLinear needs 2x2 pixels"};
  int spec_bytes = 0;
  int unused = 0;
  require_ipp(ippiResizeGetSize_8u(from, to, ippLinear, 0, &spec_bytes, &unused));
  const auto storage = std::make_shared<IppBuffer>(spec_bytes);
  auto* spec = reinterpret_cast<IppiResizeSpec_32f*>(storage->data());
  require_ipp(ippiResizeLinearInit_8u(from, to, spec));
  const PeerBands bands(shapes.outputs[0], context, 64);
  int bytes = 0;
  require_ipp(ippiResizeGetBufferSize_8u(spec, {to.width, bands.most_rows()}, 1, &bytes));
  return [bands, storage, spec, buffers = ipp_buffers(context, bytes)](
             Inputs inputs, Outputs outputs, Context& on) mutable {
    bands.each(on, [&](const PeerBand& band, int thread) {
      IppiPoint source{};
      require_ipp(ippiResizeGetSrcOffset_8u(spec, {0, band.first}, &source));
      require_ipp(ippiResizeLinear_8u_C1R(
          inputs[0].row<Ipp8u>(source.y, band.plane), step_of(inputs[0]),
          outputs[0].row<Ipp8u>(band.first, band.plane), step_of(outputs[0]), {0, band.first},
          size_of(outputs[0], band), ippBorderRepl, nullptr, spec, buffers[thread].data()));
    });
  };
}

const Registration registration = register_ipp_variant(
    resize_suite(), {.name = "linear", .idea = "ippiResizeLinear.", .prepare = prepare});

}  // namespace
}  // namespace pixbench
