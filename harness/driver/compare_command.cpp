#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "harness/driver/commands.h"
#include "harness/driver/console.h"
#include "harness/system/exit_status.h"
#include "reports/compare/outputs.h"
#include "reports/files.h"
#include "reports/record.h"

namespace pixbench {
namespace {

namespace fs = std::filesystem;

struct Operand {
  std::optional<std::string> label;
  std::string path;
};

/// A file's name may hold "=" too, and so may a label.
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
  for (const std::string& text : texts) {
    const Operand operand = split_operand(text);
    const fs::path file = record_file(operand.path);
    Record record = read_record(file);
    if (!std::holds_alternative<Run>(record))
      throw InputError(
          fmt::format("{} is a gate, which holds ratios and no times; 'pixbench report' shows it",
                      file.string()));
    const auto is_taken = [&](const std::string& label) {
      return std::any_of(runs.begin(), runs.end(),
                         [&](const LabelledRun& each) { return each.label == label; });
    };
    std::string label = operand.label.value_or(label_from(file));
    if (operand.label && is_taken(label))
      throw InputError(fmt::format("the label '{}' is given twice", label));
    while (is_taken(label)) label += fmt::format(" ({})", runs.size() + 1);
    runs.push_back({label, std::get<Run>(std::move(record))});
  }
  return runs;
}

}  // namespace

int execute(const CompareCommand& command) {
  const std::vector<LabelledRun> runs = read_runs(command.files);
  const SideBySide comparison = compare_runs(runs);
  if (command.out) {
    const fs::path out = *command.out;
    require_writable_folder(out, {"report.html", "compare.json", "compare.csv"});
    write_file(out / "report.html", comparison_page(comparison));
    write_file(out / "compare.json", comparison_json(comparison));
    write_file(out / "compare.csv", comparison_csv(comparison));
    print_line(fmt::format("Wrote report.html, compare.json and compare.csv in {}", out.string()));
  }
  if (command.csv) {
    for (const std::string& caution : comparison.cautions) print_note(caution);
  }
  const auto text_of =
      command.json ? comparison_json : (command.csv ? comparison_csv : comparison_table);
  std::fputs(text_of(comparison).c_str(), stdout);
  return exit_status::fine;
}

}  // namespace pixbench
