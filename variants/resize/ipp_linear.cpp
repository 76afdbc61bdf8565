#include <memory>

#include "variants/ipp_support.h"
#include "variants/resize/peer_cases.h"

namespace pixbench {
namespace {

/// The template's arguments are IPP's functions for the type `T`.
template <class T, auto get_size, auto init, auto get_buffer_size, auto get_offset, auto resize>
Prepared prepare_for(const Shapes& shapes, Context& context) {
  const IppiSize from{static_cast<int>(shapes.inputs[0].width),
                      static_cast<int>(shapes.inputs[0].height)};
  const IppiSize to{static_cast<int>(shapes.outputs[0].width),
                    static_cast<int>(shapes.outputs[0].height)};
  if (std::min(from.width, from.height) < 2) return Decline{"ippiResizeLinear needs 2x2 pixels"};
  int spec_bytes = 0;
  int unused = 0;
  require_ipp(get_size(from, to, ippLinear, 0, &spec_bytes, &unused));
  const auto storage = std::make_shared<IppBuffer>(spec_bytes);
  auto* spec = reinterpret_cast<IppiResizeSpec_32f*>(storage->data());
  require_ipp(init(from, to, spec));
  const PeerBands bands(shapes.outputs[0], context, 64);
  int bytes = 0;
  require_ipp(get_buffer_size(spec, {to.width, bands.most_rows()}, 1, &bytes));
  return [bands, storage, spec, buffers = ipp_buffers(context, bytes)](
             Inputs inputs, Outputs outputs, Context& on) mutable {
    bands.each(on, [&](const PeerBand& band, int thread) {
      IppiPoint source{};
      require_ipp(get_offset(spec, {0, band.first}, &source));
      require_ipp(resize(inputs[0].row<T>(source.y, band.plane), step_of(inputs[0]),
                         outputs[0].row<T>(band.first, band.plane), step_of(outputs[0]),
                         {0, band.first}, size_of(outputs[0], band), ippBorderRepl, nullptr, spec,
                         buffers[thread].data()));
    });
  };
}

Prepared prepare(const Shapes& shapes, const ResizeParams& params, Context& context) {
  if (const auto decline = why_a_library_differs("IPP", shapes, params)) return *decline;
  if (shapes.type == PixelType::u8)
    return prepare_for<Ipp8u, ippiResizeGetSize_8u, ippiResizeLinearInit_8u,
                       ippiResizeGetBufferSize_8u, ippiResizeGetSrcOffset_8u,
                       ippiResizeLinear_8u_C1R>(shapes, context);
  if (shapes.type == PixelType::u16)
    return prepare_for<Ipp16u, ippiResizeGetSize_16u, ippiResizeLinearInit_16u,
                       ippiResizeGetBufferSize_16u, ippiResizeGetSrcOffset_16u,
                       ippiResizeLinear_16u_C1R>(shapes, context);
  return prepare_for<Ipp32f, ippiResizeGetSize_32f, ippiResizeLinearInit_32f,
                     ippiResizeGetBufferSize_32f, ippiResizeGetSrcOffset_32f,
                     ippiResizeLinear_32f_C1R>(shapes, context);
}

const Registration registration = register_ipp_variant(
    resize_suite(), {.name = "linear", .idea = "ippiResizeLinear.", .prepare = prepare});

}  // namespace
}  // namespace pixbench
