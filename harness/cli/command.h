#pragma once

#include <memory>
#include <string>
#include <vector>

#include <CLI/App.hpp>

#include "harness/measure/scope.h"
#include "harness/model/result.h"

namespace pixbench {

/// One of the driver's commands: its flags, its output and its exit status.
class Command {
 public:
  virtual ~Command() = default;

  /// The help, config files and shell completion are all derived from these declarations.
  virtual void declare_flags(CLI::App& app) = 0;

  /// Validates what was parsed, and reads the images that the flags name. `typed` is the whole
  /// command line. Throws `InputError`.
  virtual void read_flags(const CLI::App& app, const std::vector<std::string>& typed) = 0;

  /// Returns what the command works on, or null if it starts no worker.
  [[nodiscard]] virtual const Scope* scope() const { return nullptr; }

  /// Returns the exit status. Throws `InputError` and `Interrupted`.
  virtual int execute() = 0;
};

/// Returns the exit status of a command that finished with these results.
int exit_status_of(const std::vector<Result>& results, const Selection& selection);

struct CommandInfo {
  std::string name;
  std::string summary;
  std::unique_ptr<Command> (*make)();
};

/// Returns the commands in the order of the help.
const std::vector<CommandInfo>& all_commands();

std::unique_ptr<Command> make_build_command();
std::unique_ptr<Command> make_list_command();
std::unique_ptr<Command> make_check_command();
std::unique_ptr<Command> make_run_command();
std::unique_ptr<Command> make_gate_command();
std::unique_ptr<Command> make_profile_command();
std::unique_ptr<Command> make_bisect_command();
std::unique_ptr<Command> make_traffic_command();
std::unique_ptr<Command> make_tune_command();
std::unique_ptr<Command> make_apply_command();
std::unique_ptr<Command> make_score_command();
std::unique_ptr<Command> make_compare_command();
std::unique_ptr<Command> make_history_add_command();
std::unique_ptr<Command> make_history_show_command();
std::unique_ptr<Command> make_history_check_command();
std::unique_ptr<Command> make_history_acknowledge_command();
std::unique_ptr<Command> make_history_rename_command();
std::unique_ptr<Command> make_report_command();

}  // namespace pixbench
