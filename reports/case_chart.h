#pragma once

#include <vector>

#include "harness/model/metrics.h"
#include "reports/page.h"
#include "reports/result_text.h"

namespace pixbench {

/// The chart of one algorithm's cases. A bar is a variant's best time as a multiple of the case's
/// floor, on a logarithmic axis that all the cases share; dots beside it are its samples.
PageObject case_chart(const std::vector<CaseResults>& cases);

}  // namespace pixbench
