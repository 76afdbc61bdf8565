// The instruction sets of cmake/InstructionSets.cmake, and which of them this CPU has.

#pragma once

#include <string>
#include <vector>

namespace pixbench {

/// Returns every name that `--isa` takes, best first.
const std::vector<std::string>& known_isas();

bool host_has_isa(const std::string& isa);

}  // namespace pixbench
