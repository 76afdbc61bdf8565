#pragma once

namespace pixbench::calibration {

/// Slows registered variants by known shares of their own time. Call it before any is prepared.
///
/// `PIXBENCH_SLOWDOWNS` holds a line "VARIANT PERCENT" for each. Both sides of a gate inherit that
/// variable, so it applies only to the executable that `PIXBENCH_SLOWED_PROGRAM` names.
void apply_slowdowns();

}  // namespace pixbench::calibration
