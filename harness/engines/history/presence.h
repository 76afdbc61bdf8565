#pragma once

#include <vector>

#include "harness/model/history.h"

namespace pixbench {

/// Returns a finding for each series that fails now or is no longer measured, and marks it so.
std::vector<SeriesFinding> find_failures_and_absences(History& history);

}  // namespace pixbench
