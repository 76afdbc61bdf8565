#include "variants/highway_support.h"
#include "variants/resize/axis_map.h"
#include "variants/stores.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "variants/resize/highway_band_products.cpp"
#include <hwy/foreach_target.h>

#include "variants/highway_resample-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE {
namespace {

template <class Resampler>
Kernel kernel_of(Resampler resampler) {
  return [own = std::make_shared<Resampler>(std::move(resampler))](Inputs inputs, Outputs outputs,
                                                                   Context& context) {
    (*own)(inputs[0], outputs[0], context);
  };
}

Kernel band_products(const Shapes& shapes, const ResizeParams& params, Context& context) {
  const Shape &input = shapes.inputs[0], &output = shapes.outputs[0];
  const AxisMap along_x = resize_map(params, input.width, output.width);
  const AxisMap along_y = resize_map(params, input.height, output.height);
  return with_sample_type(shapes.type, [&]<class T>(T) {
    if (params.scale <= 1)
      return kernel_of(Shrinker<T, T>(input, along_x, along_y, context.threads()));
    return kernel_of(
        Enlarger<T, T>(output, along_x, along_y, wants_streaming(output, context), context));
  });
}

}  // namespace
}  // namespace pixbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixbench {

static const Registration registration = register_highway_variant(
    resize_suite(),
    {.name = "band_products",
     .idea = "Both passes as products with band matrices, in registers and without shuffles, in "
             "the order that suits the scale.",
     .prepare = [](const Shapes& shapes, const ResizeParams& params, Context& context) -> Prepared {
       return PIXBENCH_FOR_ISA(context, band_products)(shapes, params, context);
     },
     .knobs = {streaming_knob(), strip_width_knob()}});

}  // namespace pixbench
#endif
