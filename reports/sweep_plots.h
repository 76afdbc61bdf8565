#pragma once

#include <vector>

#include "harness/model/metrics.h"
#include "reports/page.h"
#include "reports/result_text.h"

namespace pixbench {

/// Plots every variant's throughput against each parameter that differs among otherwise equal cases
/// of one algorithm. Each plot has `keys`, and the data for the template plot.svg.
PageList sweep_plots(const std::vector<CaseResults>& cases);

}  // namespace pixbench
