#pragma once

#include <pixbench/context.h>

#include "harness/model/run.h"

namespace pixbench {

/// The CPU's peak arithmetic and its bandwidth to memory, on the context's threads.
Roof cpu_roof(Context& context);

}  // namespace pixbench
