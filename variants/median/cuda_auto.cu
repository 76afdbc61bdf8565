#include "variants/median/cuda_methods.h"

namespace pixbench::cuda {
namespace {

/// Past this radius the interpreter's slots no longer fit in shared memory, and it requests several
/// times the wavelet matrix's bytes. The limit comes from counts, not from times.
constexpr int largest_network_radius = 10;

Prepared prepare(const Shapes& shapes, const MedianParams& params, Context& context) {
  if (params.radius > largest_network_radius)
    return prepare_wavelet_matrix(shapes, params, context);
  if (params.radius == 0 || params.radius > largest_register_radius)
    return prepare_interpreted_network(shapes, params, context);
  return prepare_register_networks(shapes, params, context);
}

const Registration registration = cuda::register_variant(
    median_suite(), {.name = "auto",
                     .idea = "Networks in registers, an interpreted network or a wavelet matrix, "
                             "by the radius.",
                     .prepare = prepare});

}  // namespace
}  // namespace pixbench::cuda
