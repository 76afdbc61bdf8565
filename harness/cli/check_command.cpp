#include <fmt/format.h>

#include "datasets/limits.h"
#include "harness/base/exit_status.h"
#include "harness/base/files.h"
#include "harness/cases/value_parsing.h"
#include "harness/cli/command.h"
#include "harness/cli/console.h"
#include "harness/cli/scope_flags.h"
#include "harness/engines/check/check_engine.h"
#include "reports/check_table.h"

namespace pixbench {
namespace {

class CheckCommand : public Command {
 public:
  void declare_flags(CLI::App& app) override {
    scope_flags_.add_all(app);
    scope_flags_.add_timeout(app);
    app.add_option("--pad", pad_, "Pixels added to every row stride")->option_text("N");
    app.add_option("--offset", offset_, "Pixels between a page boundary and the first pixel")
        ->option_text("N");
    app.add_option("--dump", dump_,
                   "Write each failure's input, expected, actual and difference images")
        ->option_text("DIR");
  }

  void read_flags(const CLI::App& /*app*/, const std::vector<std::string>& /*typed*/) override {
    scope_ = scope_flags_.read();
    if (pad_) scope_.selection.pad = parse_whole("--pad", *pad_, 0, largest_pad);
    if (offset_) scope_.selection.offset = parse_whole("--offset", *offset_, 0, largest_offset);
  }

  [[nodiscard]] const Scope* scope() const override { return &scope_; }

  int execute() override {
    ConsoleProgress progress;
    const ResolvedSelection selected(scope_, Purpose::checking, progress);
    if (dump_) require_writable_folder(*dump_, {});
    const CheckReport report = check_variants(selected, dump_, progress);
    fmt::print("{}", check_table(report));
    if (report.variants_failed() > 0) return exit_status::failed;
    return report.checks_passed() > 0 ? exit_status::fine : exit_status::all_skipped;
  }

 private:
  ScopeFlags scope_flags_;
  std::optional<std::string> pad_, offset_, dump_;
  Scope scope_;
};

}  // namespace

std::unique_ptr<Command> make_check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace pixbench
