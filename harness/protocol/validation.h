#pragma once

// What a worker says comes from its author's code, and so may be mistaken. Each of these throws an
// `InputError` that names the mistake.

#include "harness/protocol/messages.h"

namespace pixbench {

void require_sound(const Catalog& catalog);
void require_sound(const Plan& plan, int ranks = 1);

/// Of its times. The catalog and the plan are left to their readers, who can say whose they are.
void require_sound(const Reply& reply, const Request& request);

}  // namespace pixbench
