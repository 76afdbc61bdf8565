#pragma once

#include <pixbench/suite.h>

#include "bilateral_grid.h"

namespace pixbench {

/// Those of the pipeline's first stage.
inline constexpr BilateralGridParams edges_grid{.s_sigma = 16, .r_sigma = 0.6};

/// Sobel reaches a row into the next cell, whose pixels depend on three and a half cells below it.
inline constexpr int edges_reach = 7 * edges_grid.s_sigma / 2;

const Suite<NoParams>& edges_suite();

}  // namespace pixbench
