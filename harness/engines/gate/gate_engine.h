#pragma once

#include <optional>

#include "harness/engines/gate/gate_plan.h"
#include "harness/platform/interrupt.h"

namespace pixbench {

struct FinishedGate {
  /// After an interruption or an error the gate is marked incomplete, but every comparison still
  /// has a verdict.
  Gate gate;
  std::optional<Interrupted> interruption;
};

/// Runs pairs until every comparison of the plan is decided, or the budget is spent.
FinishedGate run_gate(GatePlan& plan, const GateOptions& options, Progress& progress);

}  // namespace pixbench
