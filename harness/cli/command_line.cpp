#include "harness/cli/command_line.h"

#include <poll.h>
#include <unistd.h>

#include <cstdio>
#include <new>
#include <string_view>

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/base/exit_status.h"
#include "harness/base/text.h"
#include "harness/cases/names.h"
#include "harness/cases/selection_flags.h"
#include "harness/cli/command.h"
#include "harness/cli/completion.h"
#include "harness/platform/interrupt.h"

namespace pixbench {
namespace {

std::string overview() {
  std::string text =
      "Checks and times image-processing schedules.\nUsage: pixbench COMMAND [FLAGS]\n\n";
  for (const CommandInfo& command : all_commands())
    text += fmt::format("  {:19} {}\n", command.name, command.summary);
  return text + "\n'pixbench COMMAND --help' shows a command's flags.";
}

/// `argv` starts at the last word of the command's name.
std::unique_ptr<Command> parse_command(const CommandInfo& info, int argc, char** argv) {
  std::unique_ptr<Command> command = info.make();
  CLI::App app(info.summary, "pixbench " + info.name);
  command->declare_flags(app);
  if (!parse_flags(app, argc, argv)) return nullptr;
  std::vector<std::string> typed{"pixbench"};
  typed.insert(typed.end(), argv, argv + argc);
  command->read_flags(app, typed);
  return command;
}

bool output_has_no_reader() {
  pollfd output{STDOUT_FILENO, 0, 0};
  return poll(&output, 1, 0) == 1 && (output.revents & (POLLERR | POLLHUP)) != 0;
}

/// An exception would not do, because freeing a JSON value takes memory too, and would abort.
[[noreturn]] void exit_for_lack_of_memory() {
  std::fputs("pixbench: there is not enough memory\n", stderr);
  _exit(exit_status::bad_input);
}

}  // namespace

const std::vector<CommandInfo>& all_commands() {
  static const std::vector<CommandInfo> commands{
      {"build", "Make a worker from Halide generators, or from your suites and variants",
       make_build_command},
      {"list", "Show variants and cases, and why any cannot run here", make_list_command},
      {"check", "Compare variants with the reference on awkward shapes and contents",
       make_check_command},
      {"run", "Check and time variants; write results.json and report.html", make_run_command},
      {"gate", "Compare two builds in fresh pairs of processes, and fail on a slowdown",
       make_gate_command},
      {"profile", "Show where the time of a variant's calls goes", make_profile_command},
      {"bisect", "Find the commits that made a case slower", make_bisect_command},
      {"traffic", "Count the memory traffic of CUDA variants, without a GPU", make_traffic_command},
      {"tune", "Search for a faster Halide schedule of one algorithm", make_tune_command},
      {"apply", "Run one variant on one image file, and save its outputs", make_apply_command},
      {"score", "Rate this machine on a fixed set of cases", make_score_command},
      {"compare", "Line up stored runs, such as those of several machines", make_compare_command},
      {"history add", "Keep runs and gates in a store", make_history_add_command},
      {"history show", "Show what fails or has slowed down in a store, and its series",
       make_history_show_command},
      {"history check", "Fail while a failure or a regression is not acknowledged",
       make_history_check_command},
      {"history acknowledge", "Keep the reason why a finding may stand",
       make_history_acknowledge_command},
      {"history rename", "Join a renamed variant to its old series", make_history_rename_command},
      {"report", "Make a page from stored results, or the site of a store", make_report_command},
  };
  return commands;
}

std::unique_ptr<Command> parse_driver_command_line(int argc, char** argv) {
  if (argc < 2 || (argc == 2 && std::string_view(argv[1]) == "history"))
    throw InputError("a command is needed\n\n" + overview());
  if (std::string_view(argv[1]) == "--complete") {
    for (const std::string& word : completions({argv + 2, argv + argc})) fmt::print("{}\n", word);
    return nullptr;
  }
  const int words = std::string(argv[1]) == "history" && argc > 2 ? 2 : 1;
  const std::string last_word = argv[words];
  const std::string name = fmt::format("{}", fmt::join(argv + 1, argv + 1 + words, " "));
  if (last_word == "--help" || last_word == "-h" || last_word == "help" ||
      last_word == "--version") {
    fmt::print("{}\n", last_word == "--version" ? "pixbench " PIXBENCH_VERSION : overview());
    return nullptr;
  }

  std::vector<std::string> names;
  for (const CommandInfo& info : all_commands()) {
    if (name == info.name) return parse_command(info, argc - words, argv + words);
    names.push_back(info.name);
  }
  throw unknown_name("command", name, names);
}

int driver_main(int argc, char** argv) {
  try {
    const std::unique_ptr<Command> command = parse_driver_command_line(argc, argv);
    if (!command) return exit_status::fine;
    // A command that starts no worker has nothing to save, so it may end at any point.
    if (command->scope() != nullptr) {
      catch_interrupts();
    } else {
      std::set_new_handler(exit_for_lack_of_memory);
    }
    const int status = command->execute();
    if ((std::fflush(stdout) == 0 && std::ferror(stdout) == 0) || output_has_no_reader())
      return status;
    std::perror("pixbench: cannot write to standard output");
  } catch (const Interrupted& interrupt) {
    return exit_status::after_signal + interrupt.signal;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "pixbench: %s\n", printable(error.what()).c_str());
  }
  return exit_status::bad_input;
}

}  // namespace pixbench
