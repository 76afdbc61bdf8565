#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <set>
#include <system_error>
#include <variant>

#include <fmt/format.h>

#include "harness/base/exit_status.h"
#include "harness/base/files.h"
#include "harness/cli/command.h"
#include "harness/cli/console.h"
#include "harness/engines/compare/compare_engine.h"
#include "harness/model/record.h"
#include "reports/compare/outputs.h"

namespace pixbench {
namespace {

namespace fs = std::filesystem;

struct Operand {
  std::optional<std::string> label;
  std::string path;
};

/// Splits `[LABEL=]FILE`. Both parts may contain "=", so it looks for a split whose file exists.
Operand split_operand(const std::string& text) {
  std::error_code unreadable;
  if (fs::exists(text, unreadable)) return {std::nullopt, text};
  for (std::size_t at = text.find('=', 1); at != std::string::npos; at = text.find('=', at + 1)) {
    if (fs::exists(text.substr(at + 1), unreadable))
      return {text.substr(0, at), text.substr(at + 1)};
  }
  return {std::nullopt, text.substr(text.find('=') + 1)};
}

std::string label_from(const fs::path& file) {
  const std::string folder = file.parent_path().filename();
  const bool is_usual_name =
      file.filename() == "results.json" || file.filename() == "benchmark.json";
  return is_usual_name && !folder.empty() && folder != "." ? folder : file.stem().string();
}

std::vector<LabelledRun> read_runs(const std::vector<std::string>& texts) {
  std::vector<LabelledRun> runs;
  std::set<std::string> labels;
  for (const std::string& text : texts) {
    const Operand operand = split_operand(text);
    const fs::path file = record_file(operand.path);
    Record record = read_record(file);
    if (!std::holds_alternative<Run>(record))
      throw InputError(
          fmt::format("{} is a gate, which holds ratios and no times; 'pixbench report' shows it",
                      file.string()));
    std::string label = operand.label.value_or(label_from(file));
    if (operand.label && labels.contains(label))
      throw InputError(fmt::format("the label '{}' is given twice", label));
    while (!labels.insert(label).second) label += fmt::format(" ({})", runs.size() + 1);
    runs.push_back({label, std::get<Run>(std::move(record))});
  }
  return runs;
}

class CompareCommand : public Command {
 public:
  void declare_flags(CLI::App& app) override {
    app.add_option("FILE", files_,
                   "[LABEL=]FILE: a results.json or its folder, or Google Benchmark's JSON")
        ->required()
        ->option_text("...");
    app.add_flag("--json", json_, "Print JSON");
    app.add_flag("--csv", csv_, "Print CSV");
    app.add_option("--out", out_, "Also write report.html, compare.json and compare.csv here")
        ->option_text("DIR");
    app.footer("Speed-ups are over the first file.");
  }

  void read_flags(const CLI::App& /*app*/, const std::vector<std::string>& /*typed*/) override {
    if (json_ && csv_) throw InputError("give --json or --csv, not both; --out DIR writes both");
  }

  int execute() override {
    const std::vector<LabelledRun> runs = read_runs(files_);
    const RunComparison comparison = compare_runs(runs);
    if (out_) {
      const fs::path out = *out_;
      require_writable_folder(out, {"report.html", "compare.json", "compare.csv"});
      write_file(out / "report.html", comparison_page(comparison));
      write_file(out / "compare.json", comparison_json(comparison));
      write_file(out / "compare.csv", comparison_csv(comparison));
      print_line(
          fmt::format("Wrote report.html, compare.json and compare.csv in {}", out.string()));
    }
    if (csv_) {
      for (const std::string& caution : comparison.cautions) print_note(caution);
    }
    const auto text_of = json_ ? comparison_json : (csv_ ? comparison_csv : comparison_table);
    std::fputs(text_of(comparison).c_str(), stdout);
    return exit_status::fine;
  }

 private:
  std::vector<std::string> files_;
  bool json_ = false;
  bool csv_ = false;
  std::optional<std::string> out_;
};

}  // namespace

std::unique_ptr<Command> make_compare_command() { return std::make_unique<CompareCommand>(); }

}  // namespace pixbench
