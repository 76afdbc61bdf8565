#pragma once

#include <string>
#include <vector>

#include "harness/cases/case.h"
#include "harness/measure/scope.h"
#include "harness/model/execution.h"

namespace pixbench {

/// Returns the flags that select just this case and execution.
std::vector<std::string> case_flags(const Scope& scope, const Case& the_case,
                                    const Execution& execution);

/// Returns the shell command that runs `command` on just this variant and case.
std::string replay_command(const std::string& command, const Scope& scope,
                           const VariantInfo& variant, const Case& the_case,
                           const Execution& execution);

}  // namespace pixbench
