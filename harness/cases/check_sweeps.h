#pragma once

#include <vector>

#include <pixbench/suite.h>

#include "harness/cases/selection.h"

namespace pixbench {

/// Returns the shapes, layouts and contents that often break image kernels, plus the suite's own
/// check cases.
std::vector<Sweep> check_sweeps(const SuiteInfo& suite, Preset preset);

}  // namespace pixbench
