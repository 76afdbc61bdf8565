#pragma once

#include <vector>

#include "reports/figures.h"
#include "reports/page.h"

namespace pixbench {

/// For the jobs among one algorithm's cases: their strong and weak scaling. Each has a `title`, its
/// `plots` for the template plot.svg, and the `rows` of a table.
PageList rank_scalings(const std::vector<CaseResults>& cases);

/// For each job, how each rank's best sample divides into computing and waiting.
PageList rank_times(const std::vector<CaseResults>& cases);

}  // namespace pixbench
