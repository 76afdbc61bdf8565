#pragma once

#include <optional>

#include "harness/driver/commands.h"

namespace pixbench {

/// Also reads the images that the flags name. Nothing if it printed help or the version.
/// Throws `InputError`.
std::optional<Command> parse_driver_command_line(int argc, char** argv);

}  // namespace pixbench
