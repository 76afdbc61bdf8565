#pragma once

// Runs another program, such as git or a compiler, to its end. The functions that do so look the
// program up in `PATH`, give it no input, and throw `Interrupted` after they have stopped it.

#include <filesystem>
#include <string>
#include <vector>

namespace pixbench {

struct ToolOutput {
  /// This is the exit status, or 128 plus the number of the signal that ended the program.
  int status = 0;
  std::string out;
  std::string err;
};

ToolOutput run_tool(const std::vector<std::string>& arguments);

/// Runs the program in `folder`, appends all that it prints to `log`, and returns its status.
int run_logged(const std::vector<std::string>& arguments, const std::filesystem::path& folder,
               const std::filesystem::path& log);

/// Returns the environment variables that choose a compiler and its flags, and the version of the
/// system's compiler. A build that was made with others cannot be used again.
std::string toolchain_variables();

}  // namespace pixbench
