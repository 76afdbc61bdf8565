#include "suites/transpose.h"
#include "variants/npp_support.h"

namespace pixbench::cuda {
namespace {

/// `Pixel` is the image's type, and `Sample` is the one that NPP's function takes.
template <class Pixel, class Sample = Pixel, class Transpose>
Kernel kernel_for(Transpose transpose, const Shape& image, const Context& context) {
  return [=, stream = npp_stream_of(context)](Inputs inputs, Outputs outputs, Context& /*on*/) {
    for (std::int64_t plane = 0; plane < image.planes; ++plane) {
      require_npp(transpose(reinterpret_cast<const Sample*>(inputs[0].row<Pixel>(0, plane)),
                            step_of(inputs[0]),
                            reinterpret_cast<Sample*>(outputs[0].row<Pixel>(0, plane)),
                            step_of(outputs[0]), size_of(image), stream));
    }
  };
}

Prepared prepare(const Shapes& shapes, const TransposeParams& params, Context& context) {
  if (params.conjugate != 0) return Decline{"nppiTranspose does not conjugate"};
  const Shape& image = shapes.inputs[0];
  if (shapes.type == PixelType::u8)
    return kernel_for<Npp8u>(nppiTranspose_8u_C1R_Ctx, image, context);
  if (shapes.type == PixelType::u16)
    return kernel_for<Npp16u>(nppiTranspose_16u_C1R_Ctx, image, context);
  if (shapes.type == PixelType::f32)
    return kernel_for<Npp32f>(nppiTranspose_32f_C1R_Ctx, image, context);
  // Four channels of 16 bits are the 8 bytes of a complex pixel.
  return kernel_for<Npp32fc, Npp16u>(nppiTranspose_16u_C4R_Ctx, image, context);
}

const Registration registration = register_npp_variant(
    transpose_suite(), {.name = "transpose", .idea = "nppiTranspose.", .prepare = prepare});

}  // namespace
}  // namespace pixbench::cuda
