// The requests that commands send to a worker, in terms of cases and executions.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/cases/case.h"
#include "harness/check/guarded_image.h"
#include "harness/protocol/messages.h"

namespace pixbench {

/// Throws `InputError` if the suite refuses the case, and `std::runtime_error` if it crashes.
Plan plan_case(Endpoint& worker, const Case& the_case);

Reply prepare_variant(Endpoint& worker, const Case& the_case, const std::string& variant,
                      const Execution& execution, std::optional<int> heap_offset);

/// Prepares the variant, and returns the values of all trials so far, the execution's included.
KnobValues run_knob_trials(Endpoint& worker, const Case& the_case, const std::string& variant,
                           const Execution& execution);

/// Prepares the reference, or on a large case the oracle, a faster variant that stands in for it.
/// If the suite has neither, it prepares the variant `stand_in`.
Outcome prepare_reference(Endpoint& worker, const Case& the_case, int threads,
                          const std::string& stand_in);

/// Prepares the kernels that only read and write the case's bytes.
Outcome prepare_floor(Endpoint& worker, const Case& the_case, const Execution& execution);

Outcome bind_images(Endpoint& worker, const std::vector<GuardedImage>& inputs,
                    const std::vector<GuardedImage>& outputs);

/// The worker gets the expected outputs read-only.
Outcome send_alternates(Endpoint& worker, const KnownInputs& known);

}  // namespace pixbench
