#pragma once

// Gives a pipeline's buffers and scalars the values of one case.

#include <vector>

#include "harness/generator/stages.h"
#include "harness/schedules/generator_arguments.h"

namespace pixbench::generator {

using Parameters = std::vector<Halide::Parameter>;

/// Returns the case that the generator's estimates describe. What has none gets a usual value.
CaseSizes estimated_case(const Parameters& inputs, const Halide::Pipeline& pipeline);

CaseSizes sizes_of(const schedules::OutlinedCase& the_case, const Parameters& inputs,
                   const Halide::Pipeline& pipeline);

}  // namespace pixbench::generator
