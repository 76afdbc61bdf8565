#include "harness/cli/driver_command_line.h"

#include <algorithm>
#include <array>

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>

#include "datasets/limits.h"
#include "harness/cases/names.h"
#include "harness/cases/spellings.h"
#include "harness/cli/gate_flags.h"
#include "harness/cli/scope_flags.h"
#include "harness/cli/stored_flags.h"
#include "harness/cli/tune_flags.h"

namespace pixbench {
namespace {

std::optional<Command> parse_list(CLI::App& app, Arguments arguments) {
  ScopeFlags scope;
  bool json = false;
  scope.add_all(app);
  app.add_flag("--json", json, "Print JSON");
  if (!parse_flags(app, arguments.count, arguments.values)) return std::nullopt;
  return ListCommand{scope.read(), json};
}

std::optional<Command> parse_check(CLI::App& app, Arguments arguments) {
  ScopeFlags scope;
  std::optional<std::string> pad;
  std::optional<std::string> offset;
  CheckCommand command;
  scope.add_all(app);
  scope.add_timeout(app);
  app.add_option("--pad", pad, "Pixels added to every row stride")->option_text("N");
  app.add_option("--offset", offset, "Pixels between a page boundary and the first pixel")
      ->option_text("N");
  app.add_option("--dump", command.dump,
                 "Write each failure's input, expected, actual and difference images")
      ->option_text("DIR");
  if (!parse_flags(app, arguments.count, arguments.values)) return std::nullopt;
  command.scope = scope.read();
  if (pad) command.scope.selection.pad = parse_whole("--pad", *pad, 0, largest_pad);
  if (offset) command.scope.selection.offset = parse_whole("--offset", *offset, 0, largest_offset);
  return command;
}

std::optional<Command> parse_run(CLI::App& app, Arguments arguments) {
  ScopeFlags scope;
  std::optional<std::string> samples;
  RunCommand command;
  scope.add_all(app);
  scope.add_timeout(app);
  app.add_option("--samples", samples,
                 "Samples for each result (20, or fewer for a very slow variant)")
      ->option_text("N");
  app.add_option("--out", command.out, "Folder for results.json and report.html (pixbench-results)")
      ->option_text("DIR");
  app.add_flag("--resume", command.resume, "Go on with the unfinished run in that folder");
  add_store_flags(app, command.keep);
  if (!parse_flags(app, arguments.count, arguments.values)) return std::nullopt;
  check_store_flags(command.keep);
  if (samples) command.samples = static_cast<int>(parse_whole("--samples", *samples, 1, 100'000));
  command.scope = scope.read();
  command.typed = arguments.typed();
  return command;
}

std::optional<Command> parse_apply(CLI::App& app, Arguments arguments) {
  ScopeFlags scope;
  ApplyCommand command;
  app.add_option("VARIANT", command.variant, "A name from 'pixbench list'")
      ->required()
      ->option_text(" ");
  scope.add_for_one_file(app);
  scope.add_timeout(app);
  app.add_option("--out", command.out, "Folder for the outputs (required)")->option_text("DIR");
  if (!parse_flags(app, arguments.count, arguments.values)) return std::nullopt;
  if (command.out.empty()) throw InputError("apply needs --out DIR");
  command.scope = scope.read();
  return command;
}

struct CommandSyntax {
  const char* name;
  const char* summary;
  std::optional<Command> (*parse)(CLI::App&, Arguments);
};

constexpr std::array<CommandSyntax, 10> commands{{
    {"list", "Show variants and cases, and why any cannot run here", parse_list},
    {"check", "Compare variants with the reference on awkward shapes and contents", parse_check},
    {"run", "Check and time variants; write results.json and report.html", parse_run},
    {"gate", "Compare two builds in fresh pairs of processes, and fail on a slowdown", parse_gate},
    {"tune", "Search for a faster Halide schedule of one algorithm", parse_tune},
    {"apply", "Run one variant on one image file, and save its outputs", parse_apply},
    {"compare", "Line up stored runs, as of several machines", parse_compare},
    {"history add", "Keep runs and gates in a store", parse_history_add},
    {"history show", "Show a store's series over time, and their steps", parse_history_show},
    {"report", "Make a page from stored results, or the site of a store", parse_report},
}};

std::string overview() {
  std::string text =
      "Checks and times image-processing schedules.\nUsage: pixbench COMMAND [FLAGS]\n\n";
  for (const CommandSyntax& command : commands)
    text += fmt::format("  {:13} {}\n", command.name, command.summary);
  return text + "\n'pixbench COMMAND --help' shows a command's flags.";
}

}  // namespace

std::optional<Command> parse_driver_command_line(int argc, char** argv) {
  if (argc < 2) throw InputError("a command is needed\n\n" + overview());
  const int words = std::string(argv[1]) == "history" && argc > 2 ? 2 : 1;
  const std::string last_word = argv[words];
  const std::string name = fmt::format("{}", fmt::join(argv + 1, argv + 1 + words, " "));
  if (last_word == "--help" || last_word == "-h" || last_word == "help" ||
      last_word == "--version") {
    fmt::print("{}\n", last_word == "--version" ? "pixbench " PIXBENCH_VERSION : overview());
    return std::nullopt;
  }
  std::vector<std::string> names;
  for (const CommandSyntax& command : commands) {
    if (name == command.name) {
      CLI::App app(command.summary, "pixbench " + name);
      return command.parse(app, {argc - words, argv + words});
    }
    names.emplace_back(command.name);
  }
  throw unknown_name("command", name, names);
}

}  // namespace pixbench
