#pragma once

#include <functional>

#include <pixbench/halide_variant.h>

#include "harness/backends/halide/pipeline_call.h"

namespace pixbench {

struct RegistrationOptions {
  CallOptions call;
  bool parallel = true;
  /// If this is set and returns true, the variant declines a case that its pipeline refuses.
  /// Otherwise that is a failure.
  std::function<bool(Inputs, Outputs, const ParamValues&)> may_decline{};
  /// True for a pipeline that the driver compiled, which may have Halide's profiler in it.
  bool is_offered = false;
};

/// Registers the variant, its recipes, and the pipelines that `tune` offers in its place.
void register_halide_variant(const HalideVariant& halide, const RegistrationOptions& options);

}  // namespace pixbench
