#pragma once

// Each function here is the `prepare` of one variant, declared so that `auto` can call it.

#include "suites/median.h"
#include "variants/highway_support.h"

namespace pixbench {

Prepared prepare_tiled_network(const Shapes& shapes, const MedianParams& params, Context& context);
std::vector<Knob> tiled_network_knobs();

Prepared prepare_interpreted_network(const Shapes& shapes, const MedianParams& params,
                                     Context& context);

/// Only for u8.
Prepared prepare_column_histograms(const Shapes& shapes, const MedianParams& params,
                                   Context& context);

/// Only for u16 and f32.
Prepared prepare_ranked_histograms(const Shapes& shapes, const MedianParams& params,
                                   Context& context);

}  // namespace pixbench
