#include "harness/cli/driver_command_line.h"

#include <algorithm>
#include <array>

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>

#include "harness/cases/names.h"
#include "harness/cases/spellings.h"
#include "harness/cli/selection_flags.h"

namespace pixbench {
namespace {

/// The selection flags, and those that only the driver has.
class ScopeFlags {
 public:
  void add_all(CLI::App& app) {
    selection_.add_all(app);
    add_repeating(app, "--image", images_, "FILE", "A PNG, JPEG, TIFF or PNM file as the input");
    add_shared(app);
  }

  void add_for_one_file(CLI::App& app) {
    app.add_option("IMAGE", images_, "A PNG, JPEG, TIFF or PNM file")
        ->expected(1)
        ->allow_extra_args(false)
        ->required()
        ->option_text(" ");
    selection_.add_case_axes(app);
    add_shared(app);
  }

  void add_timeout(CLI::App& app) {
    app.add_option("--timeout", timeout_, "Seconds that one run of a variant may take (60)")
        ->option_text("S");
  }

  [[nodiscard]] Scope read() const {
    Scope scope{selection_.read(), workers_};
    if (timeout_) {
      const std::optional<double> seconds = parse_number(*timeout_);
      if (!seconds || *seconds < 0.001 || *seconds > 1e6) {
        throw InputError(
            fmt::format("--timeout must be from 0.001 to 1000000 seconds, not '{}'", *timeout_));
      }
      scope.timeout_s = *seconds;
    }
    if (bits_) {
      if (images_.empty()) throw InputError("--bits describes an image file, and none is given");
      scope.bits = static_cast<int>(parse_whole("--bits", *bits_, 1, 16));
    }
    for (const std::string& path : images_) {
      scope.selection.images.push_back(
          std::make_shared<ImageFile>(load_image_file(path, scope.bits)));
    }
    return scope;
  }

 private:
  void add_shared(CLI::App& app) {
    app.add_option("--bits", bits_, "Bits in use in a 16-bit file: 12 makes 4095 white")
        ->option_text("N");
    add_repeating(app, "--worker", workers_, "PATH",
                  "A worker or a folder of them, in place of those beside pixbench");
  }

  SelectionFlags selection_;
  std::vector<std::string> images_;
  std::vector<std::string> workers_;
  std::optional<std::string> bits_;
  std::optional<std::string> timeout_;
};

struct Arguments {
  int count;
  char** values;
};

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
  if (pad) command.scope.selection.pad = parse_whole("--pad", *pad, 0, std::int64_t{1} << 32);
  if (offset) command.scope.selection.offset = parse_whole("--offset", *offset, 0, 1 << 20);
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
  if (!parse_flags(app, arguments.count, arguments.values)) return std::nullopt;
  if (samples) command.samples = static_cast<int>(parse_whole("--samples", *samples, 1, 100'000));
  command.scope = scope.read();
  command.typed = {"pixbench"};
  command.typed.insert(command.typed.end(), arguments.values, arguments.values + arguments.count);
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

std::optional<Command> parse_report(CLI::App& app, Arguments arguments) {
  ReportCommand command;
  app.add_option("FILE", command.files, "A results.json, or the folder that holds one")
      ->required()
      ->option_text("...");
  app.add_option("--out", command.out, "Folder for report.html (the first file's)")
      ->option_text("DIR");
  if (!parse_flags(app, arguments.count, arguments.values)) return std::nullopt;
  return command;
}

struct CommandSyntax {
  const char* name;
  const char* summary;
  std::optional<Command> (*parse)(CLI::App&, Arguments);
};

constexpr std::array<CommandSyntax, 5> commands{{
    {"list", "Show variants and cases, and why any cannot run here", parse_list},
    {"check", "Compare variants with the reference on awkward shapes and contents", parse_check},
    {"run", "Check and time variants; write results.json and report.html", parse_run},
    {"apply", "Run one variant on one image file, and save its outputs", parse_apply},
    {"report", "Make report.html from stored results", parse_report},
}};

std::string overview() {
  std::string text =
      "Checks and times image-processing schedules.\nUsage: pixbench COMMAND [FLAGS]\n\n";
  for (const CommandSyntax& command : commands)
    text += fmt::format("  {:8} {}\n", command.name, command.summary);
  return text + "\n'pixbench COMMAND --help' shows a command's flags.";
}

}  // namespace

std::optional<Command> parse_driver_command_line(int argc, char** argv) {
  if (argc < 2) throw InputError("a command is needed\n\n" + overview());
  const std::string name = argv[1];
  if (name == "--help" || name == "-h" || name == "help" || name == "--version") {
    fmt::print("{}\n", name == "--version" ? "pixbench " PIXBENCH_VERSION : overview());
    return std::nullopt;
  }
  std::vector<std::string> names;
  for (const CommandSyntax& command : commands) {
    if (name == command.name) {
      CLI::App app(command.summary, "pixbench " + name);
      return command.parse(app, {argc - 1, argv + 1});
    }
    names.emplace_back(command.name);
  }
  throw unknown_name("command", name, names);
}

}  // namespace pixbench
