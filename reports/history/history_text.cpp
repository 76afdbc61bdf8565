#include "reports/history/history_text.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "harness/base/text.h"
#include "harness/base/timestamp.h"
#include "harness/model/matching.h"
#include "reports/text_table.h"

namespace pixbench {
namespace {

constexpr const char* recovery = " It has since recovered.";

std::string entry_text(const HistoryEntry& entry) {
  if (entry.commit.empty()) return "the run of " + timestamp_text(entry.started);
  return short_commit(entry.commit) + (entry.dirty ? " (with uncommitted changes)" : "");
}

std::string step_sentence(const Series& series, const Step& step, const History& history) {
  const auto name = [&](std::size_t entry) { return entry_text(history.entries[entry]); };
  const bool slower = step.ratio() > 1;
  std::string text =
      fmt::format("The time went from {} to {}: last {} {}, first {} {}.", time_text(step.before_s),
                  time_text(step.after_s), slower ? "good" : "slow", name(step.previous),
                  slower ? "bad" : "fast", name(step.entry));
  if (step.surely_before != step.previous || step.surely_after != step.entry)
    text += fmt::format(" The noise allows anywhere from {} to {}.", name(step.surely_before),
                        name(step.surely_after));
  const HistoryEntry& before = history.entries[step.surely_before];
  const HistoryEntry& after = history.entries[step.surely_after];
  if (!before.commit.empty() && before.commit == after.commit && !before.dirty && !after.dirty)
    text += " Both ran the same commit, so suspect the machine.";
  for (const Mark& mark : series.marks) {
    if (mark.entry > step.surely_before && mark.entry <= step.surely_after)
      text += fmt::format(" The build changed there ({}).", mark.text);
  }
  return step.undone ? text + recovery : text;
}

}  // namespace

std::vector<Incident> incidents_of(const History& history) {
  std::vector<Incident> incidents;
  for (std::size_t index = 0; index < history.series.size(); ++index) {
    const Series& series = history.series[index];
    for (const Step& step : series.steps) {
      incidents.push_back({index, step.entry, step.ratio(), step.undone,
                           history.entries[step.previous].commit,
                           history.entries[step.entry].commit, step_sentence(series, step, history),
                           step.confirm, step.bisect});
    }
    for (const Creep& creep : series.creeps) {
      const std::string& good = history.entries[series.links[creep.first].entry].base_commit;
      const std::size_t last = series.links[creep.last].entry;
      const std::string sentence = fmt::format(
          "The paired ratios of {} from {} to {} come to {} (95% interval {} to {}).",
          counted(creep.gates, "gate"), short_commit(good), entry_text(history.entries[last]),
          change_text(std::exp(creep.change)), change_text(std::exp(creep.change - creep.margin)),
          change_text(std::exp(creep.change + creep.margin)));
      incidents.push_back(
          {index, last, std::exp(creep.change), creep.undone, good, history.entries[last].commit,
           creep.undone ? sentence + recovery : sentence, creep.confirm, creep.bisect});
    }
  }
  std::stable_sort(incidents.begin(), incidents.end(), [&](const Incident& a, const Incident& b) {
    return std::pair(history.entries[a.entry].time, a.ratio) >
           std::pair(history.entries[b.entry].time, b.ratio);
  });
  return incidents;
}

std::string machine_text(const Machine& machine) {
  std::string hardware = fmt::format("{}, {}", machine.cpu, counted(machine.cores, "core"));
  for (const DeviceInfo& gpu : machine.gpus) hardware += ", " + gpu.name;
  return machine.name ? fmt::format("{} ({})", *machine.name, hardware) : hardware;
}

std::string history_table(const History& history) {
  std::map<std::string, TextTable> tables;
  const auto place_of = [](const Series& series) {
    return fmt::format("{}, {}", machine_text(series.machine),
                       series.branch.empty() ? "no branch" : "branch " + series.branch);
  };
  for (const Series& series : history.series) {
    const bool fails_now =
        !series.failures.empty() &&
        (series.points.empty() || series.failures.back() > series.points.back().entry);
    const auto gaps = std::count_if(series.links.begin(), series.links.end(),
                                    [](const Link& link) { return !link.parent; }) -
                      1;
    tables
        .try_emplace(place_of(series),
                     std::vector<std::string>{">runs", ">latest", ">steps", ">gates", ">gaps",
                                              ">chained", "series"})
        .first->second.add(
            {std::to_string(series.points.size()),
             fails_now ? "failed"
                       : (series.points.empty() ? "" : time_text(series.points.back().best_s)),
             std::to_string(series.steps.size()), std::to_string(series.links.size()),
             gaps < 0 ? "" : std::to_string(gaps),
             series.links.empty() ? "" : change_text(std::exp(series.links.back().total_change)),
             result_name(series.subject) + (series.checked ? "" : " (unchecked)")});
  }
  std::string text;
  for (const auto& [place, table] : tables) text += fmt::format("{}\n{}\n", place, table.text());
  std::map<std::size_t, std::int64_t> method_changes;
  for (const Series& series : history.series) {
    for (const Mark& mark : series.marks) {
      if (mark.changes_method) ++method_changes[mark.entry];
    }
  }
  for (const auto& [entry, count] : method_changes)
    text += fmt::format(
        "The timing method of {} series changed at {}. Their times compare only within one "
        "method.\n\n",
        count, entry_text(history.entries[entry]));
  std::vector<Incident> incidents = incidents_of(history);
  // The newest go last, where a terminal shows them.
  std::reverse(incidents.begin(), incidents.end());
  for (const Incident& incident : incidents) {
    const Series& series = history.series[incident.series];
    text += fmt::format("{} {}{}\n  {}\n", change_text(incident.ratio), result_name(series.subject),
                        tables.size() > 1 ? " on " + place_of(series) : "", incident.sentence);
    if (!incident.confirm.empty()) text += fmt::format("  confirm: {}\n", incident.confirm);
    if (!incident.bisect.empty()) text += fmt::format("  bisect: {}\n", incident.bisect);
    text += "\n";
  }
  return printable(fmt::format("{}{} series from {}, with {}.\n", text, history.series.size(),
                               counted(std::ssize(history.entries), "file"),
                               counted(std::ssize(incidents), "change")));
}

}  // namespace pixbench
