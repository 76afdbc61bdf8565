#pragma once

#include "harness/model/environment.h"
#include "reports/page.h"

namespace pixbench {

/// Returns a `name` and a `value` for each line, for a page's template.
PageList environment_list(const Environment& environment);

}  // namespace pixbench
