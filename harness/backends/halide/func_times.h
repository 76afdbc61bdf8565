#pragma once

#include <pixbench/context.h>

namespace pixbench {

/// Sets the counters of harness/api/recipe.h from Halide's profiler. It does nothing unless a
/// pipeline with the `profile` feature has run.
void report_func_times(Context& context);

}  // namespace pixbench
