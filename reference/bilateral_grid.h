// This reference is also a stage of a pipeline's reference.
#pragma once

#include "suites/bilateral_grid.h"

namespace pixbench::reference {

void bilateral_grid(Inputs inputs, Outputs outputs, const BilateralGridParams& params);

}  // namespace pixbench::reference
