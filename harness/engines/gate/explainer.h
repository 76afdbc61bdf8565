#pragma once

#include "harness/engines/gate/gate_engine.h"

namespace pixbench {

/// Gives each `slower` verdict an explanation, or else the reason why it has none. It changes
/// nothing else, except that it records an interruption. `options.explaining` must be set.
void explain_gate(GatePlan& plan, const GateOptions& options, FinishedGate& finished,
                  Progress& progress);

}  // namespace pixbench
