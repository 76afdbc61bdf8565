// Turns a request into a kernel, by way of the registry.

#pragma once

#include <optional>
#include <string>

#include "harness/protocol/messages.h"
#include "harness/worker/device.h"

namespace pixbench {

struct PlannedCase {
  /// Every parameter, with defaults for those that the request did not name.
  ParamValues params;
  Plan plan;
  Shapes shapes;
};

/// Throws `InputError` if this worker lacks the algorithm, or if its suite refuses the case.
PlannedCase plan_in_registry(const std::string& algorithm, const Shape& shape,
                             const ParamValues& params);

Shapes shapes_of(PixelType type, const Plan& plan);

/// Returns the variant that the request names, or the one that computes the expected outputs.
const Variant<ParamValues>& variant_to_prepare(const PrepareRequest& request, const Plan& plan);

/// The driver picks no instruction set for a reference, so that gets its best one.
std::string isa_to_prepare(const Variant<ParamValues>& variant, const std::string& asked);

/// Calls the variant's `prepare`. If the outcome is ok, `kernel` is set.
Outcome prepare_kernel(const Variant<ParamValues>& variant, const PlannedCase& planned,
                       const PrepareRequest& request, Device& device, Kernel& kernel);

/// Turns an exception into a skip if this machine lacks something, and otherwise into a crash.
Outcome outcome_of(const std::exception& error);

}  // namespace pixbench
