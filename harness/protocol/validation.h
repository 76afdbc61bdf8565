#pragma once

// A worker's replies come from its author's code, so they may be invalid. Each of these functions
// throws an `InputError` that names the mistake.

#include "harness/protocol/messages.h"

namespace pixbench {

void require_sound(const Catalog& catalog);
void require_sound(const Plan& plan, int ranks = 1);

/// Validates a reply's outcome, times and counters. Code that uses its catalog or plan validates
/// those, because it can name their source in the error.
void require_sound(const Reply& reply, const Request& request);

}  // namespace pixbench
