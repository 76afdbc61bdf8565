#include "harness/cases/worker_flags.h"

#include <filesystem>

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "harness/cases/selection_flags.h"

namespace pixbench {

std::optional<WorkerCommand> parse_worker_command_line(int argc, char** argv) {
  CLI::App app(
      "Checks and times this worker's variants in one process, for debuggers and profilers.\n"
      "It also takes Google Benchmark's --benchmark_* flags.",
      std::filesystem::path(argv[0]).filename());
  SelectionFlags flags;
  WorkerCommand command;
  flags.add_all(app);
  app.add_flag("--list-variants", command.list_variants, "Print the variants' names and stop");
  if (!parse_flags(app, argc, argv, "--benchmark_")) return std::nullopt;
  command.selection = flags.read();
  command.benchmark_flags = app.remaining();
  return command;
}

}  // namespace pixbench
