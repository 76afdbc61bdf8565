#pragma once

// Each function here is the `prepare` of one variant, declared so that `auto` can call it.

#include "suites/median.h"
#include "variants/cuda_support.h"

namespace pixbench::cuda {

inline constexpr int largest_register_radius = 3;

Prepared prepare_register_networks(const Shapes& shapes, const MedianParams& params,
                                   Context& context);
Prepared prepare_interpreted_network(const Shapes& shapes, const MedianParams& params,
                                     Context& context);
Prepared prepare_wavelet_matrix(const Shapes& shapes, const MedianParams& params, Context& context);

}  // namespace pixbench::cuda
