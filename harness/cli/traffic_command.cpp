#include <cstdio>

#include "harness/base/exit_status.h"
#include "harness/cli/command.h"
#include "harness/cli/console.h"
#include "harness/cli/scope_flags.h"
#include "harness/engines/traffic/traffic_engine.h"
#include "reports/traffic_table.h"

namespace pixbench {
namespace {

class TrafficCommand : public Command {
 public:
  void declare_flags(CLI::App& app) override {
    scope_flags_.add_all(app);
    scope_flags_.add_timeout(app);
    app.add_flag("--kernels", by_kernel_,
                 "Also show each kernel, with its registers and shared memory");
    app.add_flag("--json", json_, "Print JSON");
  }

  void read_flags(const CLI::App& /*app*/, const std::vector<std::string>& typed) override {
    scope_ = scope_flags_.read();
    adapt_to_emulator(scope_);
    typed_ = typed;
  }

  [[nodiscard]] const Scope* scope() const override { return &scope_; }

  int execute() override {
    ConsoleProgress progress;
    const ResolvedSelection selected(scope_, Purpose::counting, progress);
    const auto [run, interruption] = count_variants(selected, typed_, progress);
    std::fputs((json_ ? traffic_text(run) : traffic_table(run, by_kernel_)).c_str(), stdout);
    if (interruption) return exit_status::after_signal + interruption->signal;
    std::vector<Result> subjects;
    subjects.reserve(run.results.size());
    for (const TrafficResult& result : run.results) subjects.push_back(result.subject);
    return exit_status_of(subjects, scope_.selection);
  }

 private:
  ScopeFlags scope_flags_;
  bool by_kernel_ = false;
  bool json_ = false;
  Scope scope_;
  std::vector<std::string> typed_;
};

}  // namespace

std::unique_ptr<Command> make_traffic_command() { return std::make_unique<TrafficCommand>(); }

}  // namespace pixbench
