// This reference is also a stage of a pipeline's reference.
#pragma once

#include "suites/sobel.h"

namespace pixbench::reference {

void sobel(Inputs inputs, Outputs outputs, const NoParams& params);

}  // namespace pixbench::reference
