#pragma once

#include "harness/cli/scope_flags.h"

namespace pixbench {

/// Nothing if it printed help instead. Throws `InputError`.
std::optional<Command> parse_tune(CLI::App& app, Arguments arguments);

}  // namespace pixbench
