#pragma once

#include "reports/compare/comparison.h"
#include "reports/page.h"

namespace pixbench {

/// One for each contender whose limits were measured, all on the same axes.
PageList rooflines(const SideBySide& comparison);

PageList size_plots(const SideBySide& comparison);

}  // namespace pixbench
