#pragma once

#include "harness/model/history.h"

namespace pixbench {

/// Finds a series' steps and marks, and chains its links. Its points and links must be in order.
void add_findings(Series& series, const History& history);

}  // namespace pixbench
