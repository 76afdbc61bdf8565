#include <algorithm>

#include <fmt/format.h>

#include "harness/base/text.h"
#include "harness/model/environment.h"
#include "reports/gate/gate_reports.h"
#include "reports/gate/gate_text.h"
#include "reports/markdown.h"
#include "reports/profile/explanation_text.h"

namespace pixbench {
namespace {

constexpr const char* marker = "<!-- pixbench-gate -->";
constexpr std::size_t most_warnings = 8;
constexpr std::size_t most_announcement_bytes = 16'000;

std::string list_item(const Verdict& verdict) {
  std::string item =
      fmt::format("- **{}**: {}\n", verdict_name(verdict.kind), sentence(verdict, code));
  for (const std::string& line : explanation_lines(verdict.explanation, verdict.unexplained, code))
    item += fmt::format("  - {}\n", line);
  if (!details(verdict).empty()) item += code_block(details(verdict));
  if (verdict.kind <= VerdictKind::inconclusive) item += code_block(verdict.rerun);
  return item;
}

std::string table_row(const Verdict& verdict) {
  return fmt::format("| {}{} | {} | {} | {} | {} |\n", verdict_name(verdict.kind), caveat(verdict),
                     code_cell(verdict.subject.variant),
                     verdict.subject.imported() ? "" : code_cell(verdict.subject.case_label),
                     verdict.ratio ? change_text(*verdict.ratio) : "", interval_text(verdict));
}

std::string announcement_list(const Gate& gate) {
  std::string list;
  std::int64_t left_out = 0;
  for (const auto& [title, text] : announcements(gate)) {
    if (list.size() < most_announcement_bytes) {
      list += fmt::format("- **{}**: {}\n", title, code(text));
    } else {
      ++left_out;
    }
  }
  if (left_out > 0) list += fmt::format("- `report.html` has {} more.\n", left_out);
  return list.empty() ? list : list + "\n";
}

}  // namespace

std::string gate_markdown(const Gate& gate) {
  const Run& metadata = gate.metadata;
  std::string text =
      fmt::format("{}\n### pixbench gate: {}\n\n{}{}. This is {} against {}, on {}.\n\n", marker,
                  headline(gate).text, announcement_list(gate), verdict_counts(gate),
                  code(side_text(metadata.source, metadata.workers)),
                  code(side_text(gate.base_source, gate.base_workers)), code(metadata.machine.cpu));
  for (std::size_t i = 0; i < std::min(metadata.warnings.size(), most_warnings); ++i)
    text += fmt::format("> {}\n\n", code(metadata.warnings[i]));

  bool in_table = false;
  std::int64_t left_out = 0;
  for (const Verdict* each : worst_first(gate)) {
    if (each->kind == VerdictKind::skipped) continue;
    const bool as_row = each->kind >= VerdictKind::added;
    std::string next = as_row ? table_row(*each) : list_item(*each);
    if (as_row && !in_table) {
      next.insert(0,
                  "\n<details><summary>The other cases</summary>\n\n"
                  "| Verdict | Variant | Case | Change | Interval |\n|---|---|---|--:|--:|\n");
    }
    if (left_out > 0 || text.size() + next.size() > most_markdown_bytes) {
      ++left_out;
    } else {
      text += next;
      in_table = as_row;
    }
  }
  if (in_table) text += "\n</details>\n";
  if (left_out > 0)
    text += fmt::format("\nThere is no room here for {} more. `report.html` has all.\n",
                        counted(left_out, "verdict"));
  return text;
}

}  // namespace pixbench
