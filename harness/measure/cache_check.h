// Timed calls switch among only three inputs, so a kernel that keeps some of their outputs is right
// in every call. It is found by its times instead: it is slow on an input that it has not seen.

#pragma once

#include <functional>
#include <string>

#include "harness/measure/variant_runner.h"

namespace pixbench {

/// Returns a runner of the same variant and case in a fresh process, which has not started.
using FreshRunner = std::function<VariantRunner(const RunConfig&)>;

/// Refuses the variant if it takes far longer on new inputs than in its samples, and fresh
/// processes confirm that. The runner must have taken its samples.
void refuse_cached_outputs(VariantRunner& runner, const FreshRunner& fresh);

/// If a variant is far quicker on an input that it has seen before, this says so.
std::string seen_input_anomaly(double seen_s, double other_s);

}  // namespace pixbench
