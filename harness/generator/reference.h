#pragma once

#include <string>

#include "harness/generator/case_sizes.h"

namespace pixbench::generator {

/// Gives an unscheduled pipeline the plain schedule, and lets its buffers have any strides. Returns
/// the last members of a `GeneratorTable` as C++.
std::string make_reference(const Parameters& inputs, const Halide::Pipeline& pipeline);

}  // namespace pixbench::generator
