#pragma once

#include <vector>

#include "harness/engines/history/step_commands.h"
#include "harness/model/history.h"

namespace pixbench {

/// Returns a finding for each change in a series' time, with the evidence of its steps and creeps
/// together. It gives those their commands.
std::vector<SeriesFinding> find_changes(std::size_t series, const StepCommands& commands,
                                        History& history);

}  // namespace pixbench
