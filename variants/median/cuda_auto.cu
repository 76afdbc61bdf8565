#include "variants/median/cuda_methods.h"

namespace pixbench::cuda {
namespace {

/// Moroto and Umetani found that their wavelet matrix overtakes networks near radius 12 to 18. Ours
/// takes one pass per bit of a pixel, so it should win earlier for u8. These limits are estimates,
/// not measurements.
int largest_network_radius(PixelType type) { return type == PixelType::u8 ? 12 : 18; }

Prepared prepare(const Shapes& shapes, const MedianParams& params, Context& context) {
  if (params.radius > largest_network_radius(shapes.type))
    return prepare_wavelet_matrix(shapes, params, context);
  if (params.radius == 0 || params.radius > largest_register_radius)
    return prepare_interpreted_network(shapes, params, context);
  return prepare_register_networks(shapes, params, context);
}

const Registration registration = cuda::register_variant(
    median_suite(), {.name = "auto",
                     .idea = "Networks in registers, an interpreted network or a wavelet matrix, "
                             "by the type and the radius.",
                     .prepare = prepare});

}  // namespace
}  // namespace pixbench::cuda
