#pragma once

#include <string>

#include "harness/driver/commands.h"
#include "harness/protocol/steps.h"

namespace pixbench {

/// The flags that select just this case.
std::vector<std::string> case_flags(const Scope& scope, const Case& the_case, const Entry& entry);

/// The shell command that runs `command` on just this variant and case.
std::string replay_command(const std::string& command, const Scope& scope,
                           const VariantInfo& variant, const Case& the_case, const Entry& entry);

}  // namespace pixbench
