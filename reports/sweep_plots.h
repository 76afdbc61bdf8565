#pragma once

#include <vector>

#include "reports/figures.h"
#include "reports/page.h"

namespace pixbench {

/// For each parameter that differs among otherwise equal cases of one algorithm, a plot of every
/// variant's throughput against it. Each has `keys`, and the data for the template plot.svg.
PageList sweep_plots(const std::vector<CaseResults>& cases);

}  // namespace pixbench
