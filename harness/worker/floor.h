#pragma once

#include <vector>

#include <pixbench/variant.h>

namespace pixbench {

/// Ways to read every input byte and write every output byte once. Which is fastest depends on the
/// machine and the size, so the floor is the best of them. The views must have no padding.
std::vector<Kernel> cpu_floor_kernels(const Shapes& shapes, int threads);

}  // namespace pixbench
