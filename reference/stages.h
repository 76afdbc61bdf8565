// The references that a pipeline's reference is made of.
#pragma once

#include "suites/bilateral_grid.h"

namespace pixbench::reference {

void bilateral_grid(Inputs inputs, Outputs outputs, const BilateralGridParams& params);
void sobel(Inputs inputs, Outputs outputs, const NoParams& params);

}  // namespace pixbench::reference
