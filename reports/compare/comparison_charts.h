#pragma once

#include "harness/model/run_comparison.h"
#include "reports/page.h"

namespace pixbench {

/// Returns a roofline plot for each processor whose limits were measured. All have the same axes.
PageList rooflines(const RunComparison& comparison);

PageList size_plots(const RunComparison& comparison);

}  // namespace pixbench
