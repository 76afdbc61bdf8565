#pragma once

#include <pixbench/variant.h>

namespace pixbench {

/// Returns a kernel that takes planar views, and calls an interleaved kernel on copies of them.
Kernel with_planar_views(Kernel interleaved, const Plan& plan);

}  // namespace pixbench
