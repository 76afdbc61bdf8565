#pragma once

#include <vector>

#include "harness/model/metrics.h"
#include "reports/page.h"
#include "reports/result_text.h"

namespace pixbench {

/// Returns the strong and weak scalings of the MPI jobs among one algorithm's cases. Each has a
/// `title`, `plots` for the template plot.svg, and the `rows` of a table.
PageList rank_scalings(const std::vector<CaseResults>& cases);

/// Returns, for each MPI job, how each rank's best sample divides into computing and waiting.
PageList rank_times(const std::vector<CaseResults>& cases);

}  // namespace pixbench
