#pragma once

#include "harness/cases/expand.h"

namespace pixbench {

/// Throws `InputError` if a value that the user asked for is in no case, since ignoring it would
/// look like a pass.
void require_values_used(const Catalog& catalog, const Selection& selection,
                         const Expansion& expansion);

}  // namespace pixbench
