#include <algorithm>
#include <cstdio>
#include <filesystem>

#include <fmt/format.h>

#include "harness/base/exit_status.h"
#include "harness/base/files.h"
#include "harness/cases/names.h"
#include "harness/cases/selection_flags.h"
#include "harness/cases/value_parsing.h"
#include "harness/cli/command.h"
#include "harness/cli/console.h"
#include "harness/engines/compare/compare_engine.h"
#include "harness/engines/compare/operands.h"
#include "reports/compare/outputs.h"

namespace pixbench {
namespace {

/// Reads `LABEL=AMOUNT`. A label may contain "=", and an amount may not.
void set_price(std::vector<LabelledRun>& runs, const std::string& text) {
  const std::size_t at = text.rfind('=');
  const std::optional<double> amount =
      at == std::string::npos ? std::nullopt : parse_number(text.substr(at + 1));
  if (!amount || *amount < 1e-9 || *amount > 1e12)
    throw InputError(fmt::format(
        "--price takes LABEL=AMOUNT, with a positive number such as 1200 or 0.35, not '{}'", text));
  std::vector<std::string> labels;
  for (LabelledRun& each : runs) {
    labels.push_back(each.label);
    if (each.label != text.substr(0, at)) continue;
    if (each.price) throw InputError(fmt::format("'{}' has two prices", each.label));
    each.price = amount;
    return;
  }
  throw unknown_name("label", text.substr(0, at), labels);
}

class CompareCommand : public Command {
 public:
  void declare_flags(CLI::App& app) override {
    app.add_option("FILE", files_,
                   "[LABEL=]FILE: a run, a score, a store or Google Benchmark's JSON")
        ->required()
        ->option_text("...");
    app.add_flag("--json", json_, "Print JSON");
    app.add_flag("--csv", csv_, "Print CSV");
    app.add_option("--out", out_, "Also write report.html, compare.json and compare.csv here")
        ->option_text("DIR");
    add_repeating(app, "--price", prices_, "LABEL=AMOUNT", "A price, to show the work for money");
    suggest(add_repeating(app, "--across", across_, "SETTING",
                          "Line up different CPUs' runs that differ in threads or in isa"),
            {"threads", "isa"});
    app.footer(
        "Speed-ups are over the first label. Files with the same label are repeats, which give "
        "them an interval.");
  }

  void read_flags(const CLI::App& /*app*/, const std::vector<std::string>& /*typed*/) override {
    if (json_ && csv_) throw InputError("give --json or --csv, not both; --out DIR writes both");
    for (const std::string& setting : across_) {
      if (setting != "threads" && setting != "isa")
        throw unknown_name("setting", setting, {"threads", "isa"});
      (setting == "isa" ? asked_.isa : asked_.threads) = true;
    }
  }

  int execute() override {
    ConsoleProgress progress;
    std::vector<LabelledRun> runs = read_operands(files_, progress);
    for (const std::string& text : prices_) set_price(runs, text);
    if (!prices_.empty() && !runs.front().price)
      progress.warning("work for money is relative to " + runs.front().label +
                       ", which has no price");
    const std::vector<Difference> settings = line_up_settings(runs, asked_);
    const RunComparison comparison = compare_runs(runs, settings);
    if (out_) {
      const std::filesystem::path out = *out_;
      require_writable_folder(out, {"report.html", "compare.json", "compare.csv"});
      write_file(out / "report.html", comparison_page(comparison));
      write_file(out / "compare.json", comparison_json(comparison));
      write_file(out / "compare.csv", comparison_csv(comparison));
      print_line(
          fmt::format("Wrote report.html, compare.json and compare.csv in {}", out.string()));
    }
    if (csv_) {
      if (!comparison.nothing_in_common.empty()) print_note(fastest_text(comparison));
      for (const std::string& caution : comparison.cautions) print_note(caution);
    }
    const auto text_of = json_ ? comparison_json : (csv_ ? comparison_csv : comparison_table);
    std::fputs(text_of(comparison).c_str(), stdout);
    return exit_status::fine;
  }

 private:
  std::vector<std::string> files_, prices_, across_;
  Across asked_;
  bool json_ = false;
  bool csv_ = false;
  std::optional<std::string> out_;
};

}  // namespace

std::unique_ptr<Command> make_compare_command() { return std::make_unique<CompareCommand>(); }

}  // namespace pixbench
