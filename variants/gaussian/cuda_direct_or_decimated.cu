#include "variants/cuda_resample.h"
#include "variants/gaussian/axis_maps.h"

namespace pixbench::cuda {
namespace {

template <class T>
Kernel blur(const Shape& image, double sigma, const Context& context) {
  const Decimation decimation(sigma);
  if (!decimation.is_worthwhile()) {
    const Resampler<T, T> direct(direct_map(sigma, image.width), direct_map(sigma, image.height),
                                 context);
    return [direct](Inputs inputs, Outputs outputs, Context& on) {
      direct(inputs[0], outputs[0], on);
    };
  }
  const Resampler<T, float> shrink(decimation.shrinking(image.width),
                                   decimation.shrinking(image.height), context);
  const Resampler<float, T> enlarge(decimation.enlarging(image.width),
                                    decimation.enlarging(image.height), context);
  // Each row of the small image starts on a sector.
  const Shape padded{PixelType::f32, 8 * ceil_div(decimation.kept(image.width), 8),
                     decimation.kept(image.height), image.planes};
  const std::shared_ptr<float> memory = allocate<float>(padded.pixels());
  View small = View::dense(memory.get(), padded);
  small.width = decimation.kept(image.width);
  return [=, kept = memory](Inputs inputs, Outputs outputs, Context& on) {
    shrink(inputs[0], small, on);
    enlarge(small, outputs[0], on);
  };
}

Prepared prepare(const Shapes& shapes, const GaussianParams& params, Context& context) {
  return with_sample_type(
      shapes.type, [&]<class T>(T) { return blur<T>(shapes.inputs[0], params.sigma, context); });
}

const Registration registration = cuda::register_variant(
    gaussian_suite(), {.name = "direct_or_decimated",
                       .idea = "Both passes in one launch for a narrow Gaussian. A wide one is "
                               "shrunk and enlarged again, in two.",
                       .prepare = prepare});

}  // namespace
}  // namespace pixbench::cuda
