#pragma once

#include <optional>

#include "harness/engines/run/run_options.h"
#include "harness/measure/resolved_selection.h"
#include "harness/platform/interrupt.h"

namespace pixbench {

struct FinishedRun {
  /// The run is marked incomplete after an interruption, or after an error that left some results.
  Run run;
  std::optional<Interrupted> interruption;
};

/// Checks and times the selected variants. Its checkpoints stay until `discard_checkpoints`, so
/// that nothing is lost if the results cannot be written. Throws `InputError`, and throws
/// `Interrupted` if nothing had been measured and the folder holds an earlier run.
FinishedRun run_variants(const ResolvedSelection& selected, const RunOptions& options,
                         Progress& progress);

}  // namespace pixbench
