#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "harness/base/timestamp.h"
#include "harness/model/matching.h"
#include "harness/model/run_json.h"
#include "reports/history/finding_text.h"
#include "reports/history/history_reports.h"

namespace pixbench {
namespace {

constexpr std::array<std::string_view, 3> cause_names{"commit", "machine", "load"};

Json interval(double change, double margin) {
  return {std::exp(change - margin), std::exp(change + margin)};
}

Json series_to_json(const Series& series, const History& history,
                    const std::vector<std::string>& times) {
  const auto commit = [&](std::size_t entry) { return or_null(history.entries[entry].commit); };
  const auto base_of = [&](std::size_t entry) { return history.entries[entry].base_commit; };
  Json out = subject_to_json(series.subject);
  out.update({{"name", result_name(series.subject)},
              {"id", series.id},
              {"checked", series.checked},
              {"machine", series.machine.name.value_or(series.machine.id)},
              {"cpu", series.machine.cpu},
              {"branch", or_null(series.branch)},
              {"fails_now", series.fails_now},
              {"unmeasured", series.unmeasured},
              {"enough_runs", series.can_tell}});
  out["points"] = list_of(series.points, [&](const Point& point) {
    Json converted;
    converted["commit"] = commit(point.entry);
    converted["time"] = times[point.entry];
    converted["best_s"] = point.best_s;
    converted["timing_method"] = timing_method_name(point.method);
    if (history.entries[point.entry].busy) converted["busy"] = true;
    if (history.entries[point.entry].abandoned) converted["abandoned"] = true;
    return converted;
  });
  out["failures"] = list_of(series.failures, [&](const Lapse& failure) {
    return Json{{"commit", commit(failure.entry)}, {"reason", failure.reason}};
  });
  out["marks"] = list_of(series.marks, [&](const Mark& mark) {
    return Json{{"commit", commit(mark.entry)}, {"text", mark.text}};
  });
  out["steps"] = list_of(series.steps, [&](const Step& step) {
    return Json{{"commit", commit(step.entry)},
                {"previous_commit", commit(step.previous)},
                {"surely_before", commit(step.surely_before)},
                {"surely_after", commit(step.surely_after)},
                {"ratio", step.ratio()},
                {"before_s", step.before_s},
                {"after_s", step.after_s},
                {"cause", cause_names.at(static_cast<std::size_t>(step.cause))},
                {"confirm", or_null(step.commands.confirm)},
                {"bisect", or_null(step.commands.bisect)}};
  });
  out["chain"] = list_of(series.links, [&](const Link& link) {
    return Json{{"commit", commit(link.entry)},
                {"base", base_of(link.entry)},
                {"starts_chain", link.starts_chain},
                {"ratio", std::exp(link.change)},
                {"chained_ratio", std::exp(link.total_change)},
                {"chained_interval", interval(link.total_change, link.total_margin)}};
  });
  out["creeps"] = list_of(series.creeps, [&](const PairedChange& creep) {
    return Json{{"base", base_of(creep.first)},
                {"commit", commit(creep.last)},
                {"gates", creep.gates},
                {"ratio", std::exp(creep.change)},
                {"interval", interval(creep.change, creep.margin)},
                {"confirm", or_null(creep.commands.confirm)},
                {"bisect", or_null(creep.commands.bisect)}};
  });
  return out;
}

Json group_to_json(const FindingGroup& group, const History& history) {
  const Json series = list_of(group.findings, [&](const SeriesFinding& finding) {
    const Series& its = history.series[finding.series];
    Json out{{"id", its.id},
             {"name", result_name(its.subject)},
             {"ratio", finding.step || finding.paired ? Json(finding.ratio) : Json()},
             {"reason", or_null(finding.lapse.reason)},
             {"sentence", finding_sentence(finding, history)}};
    for (const auto& [name, command] : commands_of(finding)) out[name] = command;
    return out;
  });
  const SeriesFinding& first = group.findings.front();
  return {{"id", group.id},
          {"kind", finding_kind_names.at(static_cast<std::size_t>(group.kind()))},
          {"state", finding_state_names.at(static_cast<std::size_t>(group.state()))},
          {"raises_alarm", group.raises_alarm()},
          {"commit", or_null(history.entries[first.entry].commit)},
          {"acknowledgement", or_null(first.acknowledgement)},
          {"series", series}};
}

}  // namespace

std::string history_json(const History& history) {
  std::vector<std::string> times(history.entries.size());
  std::transform(history.entries.begin(), history.entries.end(), times.begin(),
                 [](const HistoryEntry& entry) { return timestamp_text(entry.time); });
  // Write one series at a time, since a large store as one JSON tree would take ten times the
  // memory of its text.
  const Json findings = list_of(
      history.groups, [&](const FindingGroup& group) { return group_to_json(group, history); });
  std::string text = fmt::format(R"({{"format":{},"unread":{},"findings":{})", results_format,
                                 json_text(history.complaints), json_text(findings));
  // Readers of `series` rely on each having a time or a ratio.
  for (const bool timed : {false, true}) {
    text += timed ? R"(,"series":[)" : R"(,"never_timed":[)";
    const char* separator = "\n";
    for (const Series& series : history.series) {
      if (series.was_timed() != timed) continue;
      text += std::exchange(separator, ",\n");
      text += json_text(series_to_json(series, history, times));
    }
    text += "\n]";
  }
  return text += "}\n";
}

}  // namespace pixbench
