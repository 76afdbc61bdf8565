#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/measure/resolved_selection.h"
#include "harness/model/traffic_run.h"
#include "harness/platform/interrupt.h"

namespace pixbench {

struct FinishedTraffic {
  TrafficRun run;
  std::optional<Interrupted> interruption;
};

/// Checks and counts one call of each selected variant on each case. `typed` is the command line.
/// Throws `InputError`, and `Interrupted` if nothing was counted yet.
FinishedTraffic count_variants(const ResolvedSelection& selected,
                               const std::vector<std::string>& typed, Progress& progress);

/// Makes the scope's filters name emulated variants where they name CUDA ones, and allows for the
/// emulator's slowness.
void adapt_to_emulator(Scope& scope);

}  // namespace pixbench
