#pragma once

#include <vector>

#include <pixbench/variant.h>

namespace pixbench {

/// Returns kernels that each read every input byte and write every output byte once. The fastest
/// depends on the machine and the size, and its time is the floor. The views must have no padding.
std::vector<Kernel> cpu_floor_kernels(const Shapes& shapes, int threads);

}  // namespace pixbench
