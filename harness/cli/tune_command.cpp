#include <algorithm>
#include <cstdio>
#include <filesystem>

#include <fmt/format.h>

#include "harness/base/exit_status.h"
#include "harness/base/files.h"
#include "harness/cases/names.h"
#include "harness/cases/value_parsing.h"
#include "harness/cli/command.h"
#include "harness/cli/console.h"
#include "harness/cli/output_folder.h"
#include "harness/cli/scope_flags.h"
#include "harness/engines/run/checkpoints.h"
#include "harness/engines/tune/tune_engine.h"
#include "reports/check_table.h"
#include "reports/tune/search_page.h"

namespace pixbench {
namespace {

const std::vector<std::string> strategy_names{"genetic", "random"};

void save_search(const Search& search, const std::filesystem::path& out) {
  write_file(out / "tune.json", search_text(search));
  write_file(out / "report.html", search_page(search));
}

TuneCallbacks publishing_callbacks(Progress& progress, const std::filesystem::path& out) {
  return {.progress = progress,
          .on_generation = [=](const Search& search) { save_search(search, out); },
          .on_check = [](const CheckReport& report) { fmt::print("{}", check_table(report)); },
          .on_gate =
              [folder = out / confirming_gate_folder](const Gate& gate) {
                require_gate_folder(folder);
                publish_gate(gate, folder);
              },
          .on_run =
              [folder = out / confirming_run_folder](const Run& run) {
                require_run_folder(folder);
                publish_run(run, folder);
                if (run.complete) discard_checkpoints(folder);
              }};
}

class TuneCommand : public Command {
 public:
  void declare_flags(CLI::App& app) override {
    scope_flags_.add_all(app);
    scope_flags_.add_timeout(app);
    app.add_option("--budget", budget_, "Seconds of search, before the winner is confirmed (600)")
        ->option_text("S");
    app.add_option("--candidates", candidates_, "Stop after this many, even within the budget")
        ->option_text("N");
    add_repeating(app, "--from", options_.from, "FILE",
                  "A schedule to start from, instead of the plain one and a generator's own");
    suggest(app.add_option("--strategy", options_.strategy,
                           "genetic, or random to compare it with (genetic)"),
            strategy_names)
        ->option_text("NAME");
    app.add_option(
           "--compile-timeout", compile_timeout_,
           "Seconds for one candidate (10, and three times what the start or the best took)")
        ->option_text("S");
    app.add_option("--compile-memory", compile_memory_,
                   "Megabytes of address space for one compiler (4000)")
        ->option_text("MB");
    app.add_option(
           "--out", options_.out,
           "Folder for schedule.json or tuning.json, tune.json and report.html (pixbench-tune)")
        ->option_text("DIR");
    app.add_flag("--resume", options_.resume, "Go on with the search in that folder");
    app.add_option("--print", print_, "Print this schedule as Halide C++, and do not search")
        ->option_text("FILE");
  }

  void read_flags(const CLI::App& app, const std::vector<std::string>& typed) override {
    for (const char* flag :
         {"--from", "--strategy", "--compile-timeout", "--compile-memory", "--print"}) {
      if (app.count(flag) > 0) schedule_flag_ = flag;
    }
    if (std::count(strategy_names.begin(), strategy_names.end(), options_.strategy) == 0)
      throw unknown_name("strategy", options_.strategy, strategy_names);
    if (budget_) options_.budget_s = parse_seconds("--budget", *budget_);
    if (candidates_) options_.candidates = parse_whole("--candidates", *candidates_, 1, 1'000'000);
    if (compile_timeout_)
      options_.compile_timeout_s = parse_seconds("--compile-timeout", *compile_timeout_);
    if (compile_memory_)
      options_.compile_memory_bytes =
          parse_whole("--compile-memory", *compile_memory_, 1, 1'000'000) * 1'000'000;
    options_.scope = scope_flags_.read();
    options_.typed = typed;
  }

  [[nodiscard]] const Scope* scope() const override { return &options_.scope; }

  int execute() override {
    ConsoleProgress progress;
    const tune::Subject subject(options_.scope, progress);
    if (subject.tunes_knobs() && schedule_flag_)
      throw InputError(fmt::format("{} is for Halide schedules, and {} has knobs instead",
                                   *schedule_flag_, subject.like.name));
    if (print_) {
      fmt::print("{}", tune::schedule_as_halide(subject, options_, *print_));
      return exit_status::fine;
    }

    const std::filesystem::path out = options_.out;
    require_writable_folder(
        out, {"tune.json", "report.html", "schedule.json", "schedule.h", tuning_file_name});
    const auto search = subject.tunes_knobs() ? tune::search_knobs : tune::search_schedules;
    const tune::FinishedSearch finished =
        search(subject, options_, publishing_callbacks(progress, out));
    if (finished.interruption) {
      save_search(finished.search, out);
      print_line("The search was interrupted. The same command with --resume goes on.");
      return exit_status::after_signal + finished.interruption->signal;
    }
    for (const auto& [name, text] : finished.files) write_file(out / name, text);
    save_search(finished.search, out);
    fmt::print("\n{}\n", search_headline(finished.search));
    std::fflush(stdout);
    print_line(fmt::format("Wrote {} and {}", (out / finished.files.front().first).string(),
                           (out / "report.html").string()));
    return exit_status::fine;
  }

 private:
  ScopeFlags scope_flags_;
  std::optional<std::string> budget_, candidates_, compile_timeout_, compile_memory_, print_;
  /// One of the given flags that only a search of schedules takes.
  std::optional<std::string> schedule_flag_;
  TuneOptions options_;
};

}  // namespace

std::unique_ptr<Command> make_tune_command() { return std::make_unique<TuneCommand>(); }

}  // namespace pixbench
