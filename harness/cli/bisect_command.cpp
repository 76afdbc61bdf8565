#include <cstdio>
#include <filesystem>

#include <fmt/format.h>

#include "harness/base/exit_status.h"
#include "harness/base/files.h"
#include "harness/cli/command.h"
#include "harness/cli/comparison_flags.h"
#include "harness/cli/console.h"
#include "harness/engines/bisect/bisect_engine.h"
#include "reports/bisect/bisection_reports.h"

namespace pixbench {
namespace {

std::optional<Bisection> earlier_bisection(const std::filesystem::path& file) {
  if (!std::filesystem::exists(file)) return std::nullopt;
  try {
    return read_bisection(file);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}. Remove it, or give another --out.", error.what()));
  }
}

class BisectCommand : public Command {
 public:
  void declare_flags(CLI::App& app) override {
    app.add_option("GOOD", options_.good, "The older revision")->required()->option_text(" ");
    app.add_option("BAD", options_.bad, "The newer revision")->required()->option_text(" ");
    app.add_option("--build", options_.build_command,
                   "The shell command that builds a commit, from the top of its tree")
        ->required()
        ->option_text("COMMAND");
    comparison_flags_.add(app, "What the command makes, from the top of the tree (build)");
    app.add_flag("--into-merges", options_.into_merges,
                 "If a merge is the cause, search the branch that it merged");
    app.add_flag("--faster", options_.faster, "Find the commits that made a case faster");
    app.add_option("--repository", options_.repository, "The repository (this folder's)")
        ->option_text("DIR");
    app.add_option("--cache-dir", options_.cache_folder,
                   "Where the commits' trees and builds are kept (.git/pixbench-bisect)")
        ->option_text("DIR");
    app.add_option("--out", out_,
                   "Folder for bisect.json, report.html and the builds' logs (pixbench-bisect)")
        ->option_text("DIR");
  }

  void read_flags(const CLI::App& app, const std::vector<std::string>& typed) override {
    comparison_flags_.read(app, options_.gate);
    if (options_.gate.gbench && options_.gate.scope.workers.size() > 1)
      throw InputError("--gbench needs one --candidate, which is an executable");
    options_.gate.typed = typed;
    options_.out = out_;
  }

  [[nodiscard]] const Scope* scope() const override { return &options_.gate.scope; }

  int execute() override {
    ConsoleProgress progress;
    const std::filesystem::path file = options_.out / "bisect.json";
    const auto save = [&](const Bisection& bisection) {
      make_folder(options_.out);
      write_file(file, bisection_text(bisection));
      write_file(options_.out / "report.html", bisection_page(bisection));
    };
    const auto [bisection, interruption] =
        bisect(options_, earlier_bisection(file), save, progress);
    std::fputs(bisection_summary(bisection).c_str(), stdout);
    std::fflush(stdout);
    print_line(fmt::format("Wrote bisect.json and report.html in {}", out_));
    if (interruption) return exit_status::after_signal + interruption->signal;
    return exit_status::fine;
  }

 private:
  ComparisonFlags comparison_flags_;
  std::string out_ = "pixbench-bisect";
  BisectOptions options_;
};

}  // namespace

std::unique_ptr<Command> make_bisect_command() { return std::make_unique<BisectCommand>(); }

}  // namespace pixbench
