#include <memory>

#include "variants/ipp_support.h"
#include "variants/rotate/peer_matrix.h"

namespace pixbench {
namespace {

template <class T, class Warp>
Prepared kernel_for(Warp linear, Warp nearest, const Shape& input, const RotateParams& params,
                    const Context& context) {
  const Rotation rotation(input, params);
  const IppiSize from{static_cast<int>(input.width), static_cast<int>(input.height)};
  const IppiSize to{static_cast<int>(rotation.output.width),
                    static_cast<int>(rotation.output.height)};
  const auto m = inverse_matrix(rotation);
  const double matrix[2][3] = {{m[0], m[1], m[2]}, {m[3], m[4], m[5]}};
  const bool is_nearest = params.method == "nearest";
  int spec_bytes = 0;
  int unused = 0;
  require_ipp(ippiWarpAffineGetSize(from, to, ipp_type(input.type), matrix,
                                    is_nearest ? ippNearest : ippLinear, ippWarpBackward,
                                    ippBorderConst, &spec_bytes, &unused));
  const auto storage = std::make_shared<IppBuffer>(spec_bytes);
  auto* spec = reinterpret_cast<IppiWarpSpec*>(storage->data());
  const double zero = 0;
  require_ipp((is_nearest ? ippiWarpAffineNearestInit : ippiWarpAffineLinearInit)(
      from, to, ipp_type(input.type), matrix, ippWarpBackward, 1, ippBorderConst, &zero, 0, spec));
  const PeerBands bands(rotation.output, context, 64);
  int bytes = 0;
  require_ipp(ippiWarpGetBufferSize(spec, {to.width, bands.most_rows()}, &bytes));
  return [bands, storage, spec, warp = is_nearest ? nearest : linear,
          buffers = ipp_buffers(context, bytes)](Inputs inputs, Outputs outputs,
                                                 Context& on) mutable {
    bands.each(on, [&](const PeerBand& band, int thread) {
      require_ipp(warp(inputs[0].row<T>(0, band.plane), step_of(inputs[0]),
                       outputs[0].row<T>(band.first, band.plane), step_of(outputs[0]),
                       {0, band.first}, size_of(outputs[0], band), spec, buffers[thread].data()));
    });
  };
}

std::optional<Decline> why_it_differs(const Shape& input, const RotateParams& params) {
  const Rotation rotation(input, params);
  if (std::min({input.width, input.height, rotation.output.width, rotation.output.height}) < 2)
    return Decline{"ippiWarpAffine needs 2x2 pixels"};
  if (params.method == "nearest" && !is_whole_turn(rotation, input))
    return Decline{
        "ippiWarpAffineNearest may take the other pixel at a position halfway between two"};
  return std::nullopt;
}

Prepared prepare(const Shapes& shapes, const RotateParams& params, Context& context) {
  const Shape& input = shapes.inputs[0];
  if (const auto decline = why_it_differs(input, params)) return *decline;
  if (shapes.type == PixelType::u8)
    return kernel_for<Ipp8u>(ippiWarpAffineLinear_8u_C1R, ippiWarpAffineNearest_8u_C1R, input,
                             params, context);
  if (shapes.type == PixelType::u16)
    return kernel_for<Ipp16u>(ippiWarpAffineLinear_16u_C1R, ippiWarpAffineNearest_16u_C1R, input,
                              params, context);
  return kernel_for<Ipp32f>(ippiWarpAffineLinear_32f_C1R, ippiWarpAffineNearest_32f_C1R, input,
                            params, context);
}

const Registration registration =
    register_ipp_variant(rotate_suite(), {.name = "warp_affine",
                                          .idea = "ippiWarpAffineLinear or ippiWarpAffineNearest.",
                                          .prepare = prepare});

}  // namespace
}  // namespace pixbench
