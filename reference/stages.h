// These references are also the stages of a pipeline's reference.
#pragma once

#include "suites/bilateral_grid.h"

namespace pixbench::reference {

void bilateral_grid(Inputs inputs, Outputs outputs, const BilateralGridParams& params);
void sobel(Inputs inputs, Outputs outputs, const NoParams& params);

}  // namespace pixbench::reference
