#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "harness/base/text.h"
#include "harness/model/matching.h"
#include "reports/history/finding_text.h"
#include "reports/history/history_reports.h"
#include "reports/text_table.h"

namespace pixbench {
namespace {

/// In a group that raises no alarm, only so many series get their evidence.
constexpr std::ptrdiff_t most_quiet_findings = 3;

std::string group_text(const FindingGroup& group, const History& history, bool names_places) {
  std::string text = fmt::format("  [{}] {}\n", group.id, group_title(group, history));
  for (const SeriesFinding& finding : group.findings) {
    const Series& series = history.series[finding.series];
    text += fmt::format("    {} {}{}\n", finding_label(finding), result_name(series.subject),
                        names_places ? " on " + place_text(series) : "");
    if (!group.raises_alarm() && &finding - group.findings.data() >= most_quiet_findings) continue;
    text += indented(finding_sentence(finding, history), 6) + "\n";
    // One change is settled by its largest series, but each failure has its own cause.
    if (group.state() != FindingState::standing ||
        (&finding != group.findings.data() && group.kind() != FindingKind::failure))
      continue;
    for (const auto& [name, command] : commands_of(finding))
      text += fmt::format("      {}: {}\n", name, command);
  }
  return text;
}

std::string latest_text(const Series& series, const History& history) {
  if (series.fails_now) return "failed";
  if (series.unmeasured) return "not measured";
  if (series.points.empty()) return "";
  const Point& latest = series.points.back();
  return time_text(latest.best_s) + (history.entries[latest.entry].busy ? " (busy)" : "");
}

std::string series_tables(const History& history) {
  std::map<std::string, TextTable> tables;
  for (const Series& series : history.series) {
    const auto gaps = std::ranges::count(series.links, true, &Link::starts_chain) - 1;
    tables
        .try_emplace(place_text(series),
                     std::vector<std::string>{">runs", ">latest", ">steps", ">gates", ">gaps",
                                              ">chained", "series"})
        .first->second.add(
            {std::to_string(series.points.size()), latest_text(series, history),
             series.can_tell || !series.steps.empty() ? std::to_string(series.steps.size()) : "?",
             std::to_string(series.links.size()),
             series.links.empty() ? "" : std::to_string(std::max<std::ptrdiff_t>(gaps, 0)),
             series.links.empty() ? "" : change_text(std::exp(series.links.back().total_change)),
             result_name(series.subject) + (series.checked ? "" : " (unchecked)")});
  }
  std::string text;
  for (const auto& [place, table] : tables) text += fmt::format("{}\n{}\n", place, table.text());
  return text;
}

std::string remarks_on_entries(const History& history) {
  std::map<std::size_t, std::int64_t> method_changes;
  for (const Series& series : history.series) {
    for (const Mark& mark : series.marks) {
      if (mark.changes_method) ++method_changes[mark.entry];
    }
  }
  std::string text;
  for (const auto& [entry, count] : method_changes)
    text += fmt::format(
        "The timing method of {} series changed at {}. Their times compare only within one "
        "method.\n",
        count, entry_text(history.entries[entry]));
  if (const auto busy = std::ranges::count(history.entries, true, &HistoryEntry::busy); busy > 0)
    text += fmt::format("The machine was busy in {} of the store's files.\n", busy);
  return text;
}

}  // namespace

std::string findings_text(const History& history) {
  const bool names_places = std::ranges::any_of(history.series, [&](const Series& series) {
    return series.place != history.series[0].place;
  });
  std::string text = fmt::format("History: {}.\n", history_headline(history)), section;
  if (const std::string few = too_few_runs_text(history); !few.empty()) text += few + "\n";
  if (raises_alarm(history))
    text += fmt::format("To let a finding stand: {}\n", acknowledging_hint);
  for (const FindingGroup& group : history.groups) {
    if (std::exchange(section, section_of(group)) != section_of(group))
      text += fmt::format("\n{}\n", section);
    text += group_text(group, history, names_places);
  }
  return printable(text);
}

std::string history_table(const History& history) {
  return printable(fmt::format("{}\n{}{}{} series from {}.\n", findings_text(history),
                               series_tables(history), remarks_on_entries(history),
                               history.series.size(),
                               counted(std::ssize(history.entries), "file")));
}

}  // namespace pixbench
