#include "variants/cuda_resample.h"
#include "variants/resize/axis_map.h"

namespace pixbench::cuda {
namespace {

Prepared prepare(const Shapes& shapes, const ResizeParams& params, Context& context) {
  const Shape& input = shapes.inputs[0];
  const Shape& output = shapes.outputs[0];
  return with_sample_type(shapes.type, [&]<class T>(T) -> Kernel {
    const Resampler<T, T> resize(resize_map(params, input.width, output.width),
                                 resize_map(params, input.height, output.height), context);
    return [resize](Inputs inputs, Outputs outputs, Context& on) {
      resize(inputs[0], outputs[0], on);
    };
  });
}

const Registration registration = cuda::register_variant(
    resize_suite(),
    {.name = "band_products",
     .idea = "Both passes in one launch, through shared memory, with 4x4 values for each thread.",
     .prepare = prepare});

}  // namespace
}  // namespace pixbench::cuda
