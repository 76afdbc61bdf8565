#include <fmt/format.h>

#include "harness/model/matching.h"
#include "reports/history/finding_text.h"
#include "reports/history/history_reports.h"
#include "reports/markdown.h"

namespace pixbench {

std::string history_markdown(const History& history) {
  std::string text = fmt::format("<!-- pixbench-history -->\n### pixbench history: {}\n\n",
                                 history_headline(history));
  if (const std::string few = too_few_runs_text(history); !few.empty()) text += few + "\n\n";
  if (raises_alarm(history))
    text += fmt::format("To let a finding stand: {}\n\n", code(acknowledging_hint));
  std::int64_t left_out = 0;
  const auto add = [&](const std::string& next) {
    if (left_out > 0 || text.size() + next.size() > most_markdown_bytes) {
      ++left_out;
    } else {
      text += next;
    }
  };
  std::string section;
  for (const FindingGroup& group : history.groups) {
    std::string next = fmt::format("\n**{}** {}\n\n", group.id, code(group_title(group, history)));
    if (std::exchange(section, section_of(group)) != section_of(group))
      next.insert(0, fmt::format("\n#### {}\n", section));
    for (const SeriesFinding& finding : group.findings) {
      const Series& series = history.series[finding.series];
      next += fmt::format("- **{}** {} on {}\n{}", finding_label(finding),
                          code(result_name(series.subject)), code(place_text(series)),
                          code_block(finding_sentence(finding, history)));
      if (group.raises_alarm() && &finding == group.findings.data()) {
        for (const auto& [name, command] : commands_of(finding)) next += code_block(command);
      }
      add(std::exchange(next, ""));
    }
  }
  for (const std::string& complaint : history.complaints)
    add(fmt::format("\n> {}\n", code(complaint)));
  if (left_out > 0)
    text += fmt::format("\nThere is no room here for {} more. `junit.xml` has all.\n", left_out);
  return text;
}

}  // namespace pixbench
