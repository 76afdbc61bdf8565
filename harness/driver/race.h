#pragma once

#include <functional>
#include <vector>

#include "harness/driver/arena.h"
#include "harness/driver/fleet.h"

namespace pixbench {

/// Checks and times every selected variant on cases that differ only in threads, instruction
/// set or device. All run on the same pages and take turns, with the floor among them, so that a
/// change in the machine's mood reaches all alike. `show` sees the buffers once if they hold
/// expected outputs.
/// If it is interrupted, `results` still gets those that had finished or failed.
void race(const Fleet& fleet, const RunCommand& command, const std::vector<Case>& cases,
          const std::function<void(const Workload&)>& show, std::vector<Result>& results);

}  // namespace pixbench
