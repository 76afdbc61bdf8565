#pragma once

#include <pixbench/suite.h>

#include "bilateral_grid.h"

namespace pixbench {

/// The parameters of the pipeline's first stage, the bilateral grid.
inline constexpr BilateralGridParams edges_grid{.s_sigma = 16, .r_sigma = 0.6};

/// The number of input rows above and below that an output row depends on. Sobel reads one row of
/// the next grid cell, and that row depends on the three and a half cells below it.
inline constexpr int edges_reach = 7 * edges_grid.s_sigma / 2;

const Suite<NoParams>& edges_suite();

}  // namespace pixbench
