#include <filesystem>

#include "harness/base/exit_status.h"
#include "harness/base/files.h"
#include "harness/cases/value_parsing.h"
#include "harness/cli/command.h"
#include "harness/cli/console.h"
#include "harness/cli/output_folder.h"
#include "harness/cli/scope_flags.h"
#include "harness/cli/store_flags.h"
#include "harness/engines/run/checkpoints.h"
#include "harness/engines/run/run_engine.h"

namespace pixbench {
namespace {

class RunCommand : public Command {
 public:
  void declare_flags(CLI::App& app) override {
    scope_flags_.add_all(app);
    scope_flags_.add_timeout(app);
    app.add_option("--samples", samples_,
                   "Samples for each result (20, or fewer for a very slow variant)")
        ->option_text("N");
    app.add_option("--out", options_.out,
                   "Folder for results.json and report.html (pixbench-results)")
        ->option_text("DIR");
    app.add_flag("--resume", options_.resume, "Go on with the unfinished run in that folder");
    add_store_flags(app, store_);
  }

  void read_flags(const CLI::App& /*app*/, const std::vector<std::string>& typed) override {
    check_store_flags(store_);
    if (samples_)
      options_.samples = static_cast<int>(parse_whole("--samples", *samples_, 1, 100'000));
    scope_ = scope_flags_.read();
    options_.typed = typed;
  }

  [[nodiscard]] const Scope* scope() const override { return &scope_; }

  int execute() override {
    // A run has few steps, so a log gets a line for each.
    ConsoleProgress progress(0);
    const ResolvedSelection selected(scope_, Purpose::timing, progress);
    const std::filesystem::path out = options_.out;
    require_run_folder(out);
    if (store_.store) require_writable_folder(*store_.store, {});

    const FinishedRun finished = run_variants(selected, options_, progress);
    publish_run(finished.run, out);
    if (store_.store) keep_in_store(finished.run, out / "results.json", store_);
    if (finished.run.complete) discard_checkpoints(out);
    if (finished.interruption) return exit_status::after_signal + finished.interruption->signal;
    if (!finished.run.complete) return exit_status::bad_input;
    return exit_status_of(finished.run.results, scope_.selection);
  }

 private:
  ScopeFlags scope_flags_;
  std::optional<std::string> samples_;
  Scope scope_;
  RunOptions options_;
  StoreOptions store_;
};

}  // namespace

std::unique_ptr<Command> make_run_command() { return std::make_unique<RunCommand>(); }

}  // namespace pixbench
