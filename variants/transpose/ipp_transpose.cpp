#include "suites/transpose.h"
#include "variants/ipp_support.h"

namespace pixbench {
namespace {

template <class T, class Transpose>
Kernel kernel_for(Transpose transpose, const Shape& output, const Context& context) {
  return [=, bands = PeerBands(output, context, 64)](Inputs inputs, Outputs outputs, Context& on) {
    bands.each(on, [&](const PeerBand& band, int /*thread*/) {
      require_ipp(transpose(inputs[0].row<T>(0, band.plane) + band.first, step_of(inputs[0]),
                            outputs[0].row<T>(band.first, band.plane), step_of(outputs[0]),
                            {band.rows, static_cast<int>(inputs[0].height)}));
    });
  };
}

Prepared prepare(const Shapes& shapes, const TransposeParams& params, Context& context) {
  if (params.conjugate != 0) return Decline{"ippiTranspose does not conjugate"};
  const Shape& output = shapes.outputs[0];
  if (shapes.type == PixelType::u8) return kernel_for<Ipp8u>(ippiTranspose_8u_C1R, output, context);
  if (shapes.type == PixelType::u16)
    return kernel_for<Ipp16u>(ippiTranspose_16u_C1R, output, context);
  if (shapes.type == PixelType::f32)
    return kernel_for<Ipp32f>(ippiTranspose_32f_C1R, output, context);
  return kernel_for<Ipp32fc>(ippiTranspose_32fc_C1R, output, context);
}

const Registration registration = register_ipp_variant(
    transpose_suite(), {.name = "transpose", .idea = "ippiTranspose.", .prepare = prepare});

}  // namespace
}  // namespace pixbench
