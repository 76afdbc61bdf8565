#pragma once

#include <memory>

namespace pixbench {

class Command;

/// Returns the command, ready to execute, or null if it printed help, the version or completions
/// instead. Throws `InputError`.
std::unique_ptr<Command> parse_driver_command_line(int argc, char** argv);

/// Runs the driver, and returns its exit status.
int driver_main(int argc, char** argv);

}  // namespace pixbench
