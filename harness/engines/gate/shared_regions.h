#pragma once

#include "harness/cases/case.h"

namespace pixbench {

/// The regions of a generator's inputs follow from what it reads, and so may differ between two
/// builds. If the outputs are alike, this gives both cases inputs that cover both builds' regions.
/// Both sides then see the same pixels at the same coordinates, and can be compared.
void share_input_regions(Case& older, Case& newer);

}  // namespace pixbench
