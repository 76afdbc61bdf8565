#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/cases/selection.h"

namespace pixbench {

struct WorkerCommand {
  Selection selection;
  bool list_variants = false;
  std::vector<std::string> benchmark_flags;
};

/// Returns nothing if it printed help or the version. Throws `InputError`.
std::optional<WorkerCommand> parse_worker_command_line(int argc, char** argv);

}  // namespace pixbench
