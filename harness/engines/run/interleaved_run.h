#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "harness/check/workload.h"
#include "harness/measure/resolved_selection.h"

namespace pixbench {

/// Checks and times every selected variant on one group of cases. All variants run on the same
/// pages, and their sample blocks alternate with each other's and the floor's, so that a drift in
/// the machine's speed affects them all alike.
///
/// `show` gets the buffers once, if they hold expected outputs. If the run is interrupted,
/// `results` still gets those that had finished or failed.
void run_interleaved(const ResolvedSelection& selected, std::optional<int> samples,
                     const CaseGroup& cases, const std::function<void(const Workload&)>& show,
                     std::vector<Result>& results);

}  // namespace pixbench
