#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "harness/base/timestamp.h"
#include "harness/model/matching.h"
#include "harness/model/run_json.h"
#include "reports/history/history_text.h"

namespace pixbench {
namespace {

Json interval(double change, double margin) {
  return {std::exp(change - margin), std::exp(change + margin)};
}

Json series_to_json(const Series& series, const History& history,
                    const std::vector<std::string>& times) {
  const auto commit = [&](std::size_t entry) { return or_null(history.entries[entry].commit); };
  const auto base_of = [&](const Link& link) { return history.entries[link.entry].base_commit; };
  Json out = subject_to_json(series.subject);
  out.update({{"name", result_name(series.subject)},
              {"id", series.id},
              {"checked", series.checked},
              {"machine", series.machine.name.value_or(series.machine.id)},
              {"cpu", series.machine.cpu},
              {"branch", or_null(series.branch)}});
  out["points"] = list_of(series.points, [&](const Point& point) {
    Json converted;
    converted["commit"] = commit(point.entry);
    converted["time"] = times[point.entry];
    converted["best_s"] = point.best_s;
    converted["timing_method"] = timing_method_name(point.method);
    return converted;
  });
  out["failures"] = list_of(series.failures, [&](std::size_t entry) {
    return Json{{"commit", commit(entry)}};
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
                {"confirm", or_null(step.confirm)},
                {"bisect", or_null(step.bisect)}};
  });
  out["chain"] = list_of(series.links, [&](const Link& link) {
    return Json{{"commit", commit(link.entry)},
                {"base", base_of(link)},
                {"starts_chain", !link.parent},
                {"ratio", std::exp(link.change)},
                {"chained_ratio", std::exp(link.total_change)},
                {"chained_interval", interval(link.total_change, link.total_margin)}};
  });
  out["creeps"] = list_of(series.creeps, [&](const Creep& creep) {
    return Json{{"base", base_of(series.links[creep.first])},
                {"commit", commit(series.links[creep.last].entry)},
                {"gates", creep.gates},
                {"ratio", std::exp(creep.change)},
                {"interval", interval(creep.change, creep.margin)},
                {"confirm", or_null(creep.confirm)},
                {"bisect", or_null(creep.bisect)}};
  });
  return out;
}

}  // namespace

std::string history_json(const History& history) {
  std::vector<std::string> times(history.entries.size());
  std::transform(history.entries.begin(), history.entries.end(), times.begin(),
                 [](const HistoryEntry& entry) { return timestamp_text(entry.time); });
  // Write one series at a time, since a large store as one JSON tree would take ten times the
  // memory of its text.
  std::string text = fmt::format(R"({{"format":{},"unread":{},"series":[)", results_format,
                                 json_text(history.complaints));
  for (const Series& series : history.series) {
    text += &series == history.series.data() ? "\n" : ",\n";
    text += json_text(series_to_json(series, history, times));
  }
  return text += "\n]}\n";
}

}  // namespace pixbench
