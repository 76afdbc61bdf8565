#pragma once

#include <vector>

#include <pixbench/suite.h>

#include "harness/cases/selection.h"

namespace pixbench {

/// The shapes, layouts and contents on which image kernels break, and the suite's own.
std::vector<Sweep> check_sweeps(const SuiteInfo& suite, Preset preset);

}  // namespace pixbench
