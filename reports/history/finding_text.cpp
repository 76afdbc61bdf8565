#include "reports/history/finding_text.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/base/text.h"
#include "harness/base/timestamp.h"
#include "harness/stats/change_points.h"

namespace pixbench {
namespace {

std::string step_sentence(const Step& step, const Series& series, const History& history) {
  const auto name = [&](std::size_t entry) { return entry_text(history.entries[entry]); };
  const bool slower = step.ratio() > 1;
  const bool blames_commit = step.cause == Step::Cause::commit;
  std::string text =
      fmt::format("The time went from {} to {}", time_text(step.before_s), time_text(step.after_s));
  text +=
      blames_commit
          ? fmt::format(": last {} {}, first {} {}.", slower ? "good" : "slow", name(step.previous),
                        slower ? "bad" : "fast", name(step.entry))
          : fmt::format(", between the runs of {} and {}.", name(step.previous), name(step.entry));
  if (step.surely_before != step.previous || step.surely_after != step.entry)
    text += fmt::format(" The noise allows anywhere from {} to {}.", name(step.surely_before),
                        name(step.surely_after));
  if (step.cause == Step::Cause::machine)
    text += " The machine's other series moved with it, references too, so suspect the machine.";
  if (step.cause == Step::Cause::load) {
    text += " The machine was busy in all the slower runs, so suspect that.";
  } else if (history.entries[step.entry].busy) {
    text += " The machine was busy in that run.";
  }
  for (const Mark& mark : series.marks) {
    if (mark.entry > step.surely_before && mark.entry <= step.surely_after)
      text += fmt::format(" The build changed there ({}).", mark.text);
  }
  return text;
}

std::string paired_sentence(const PairedChange& paired, const History& history) {
  return fmt::format("The paired ratios of {} from {} to {} come to {} (95% interval {} to {}).",
                     counted(paired.gates, "gate"),
                     short_commit(history.entries[paired.first].base_commit),
                     entry_text(history.entries[paired.last]), change_text(std::exp(paired.change)),
                     change_text(std::exp(paired.change - paired.margin)),
                     change_text(std::exp(paired.change + paired.margin)));
}

std::string state_sentence(const SeriesFinding& finding, const Series& series) {
  switch (finding.state) {
    case FindingState::acknowledged:
      return "Acknowledged: " + finding.acknowledgement;
    case FindingState::recovered:
      if (series.fails_now) return "Its time came back later, but it fails now.";
      return series.unmeasured ? "Its time came back before it was last measured."
                               : "It has since recovered.";
    case FindingState::dismissed:
      return "So the gates do not bear the step out.";
    case FindingState::retired:
      return "The series is no longer measured.";
    case FindingState::standing:
      break;
  }
  if (finding.kind != FindingKind::unconfirmed) return "";
  return fmt::format("A step needs {} commits at its new level, or a gate.", least_points_at_level);
}

std::int64_t standing_series(FindingKind kind, const History& history) {
  std::vector<bool> has_one(history.series.size());
  for (const FindingGroup& group : history.groups) {
    if (group.kind() != kind || group.state() != FindingState::standing) continue;
    for (const SeriesFinding& finding : group.findings) has_one[finding.series] = true;
  }
  return std::ranges::count(has_one, true);
}

bool has_too_few_runs(const Series& series) {
  return !series.can_tell && series.was_timed() && !series.unmeasured;
}

}  // namespace

std::string machine_text(const Machine& machine) {
  std::string hardware = fmt::format("{}, {}", machine.cpu, counted(machine.cores, "core"));
  for (const DeviceInfo& gpu : machine.gpus) hardware += ", " + gpu.name;
  return machine.name ? fmt::format("{} ({})", *machine.name, hardware) : hardware;
}

std::string place_text(const Series& series) {
  return fmt::format("{}, {}", machine_text(series.machine),
                     series.branch.empty() ? "no branch" : "branch " + series.branch);
}

std::string entry_text(const HistoryEntry& entry) {
  if (entry.commit.empty()) return "the run of " + timestamp_text(entry.started);
  return short_commit(entry.commit) + (entry.dirty ? " (with uncommitted changes)" : "");
}

std::string section_of(const FindingGroup& group) {
  static constexpr std::array<const char*, finding_kind_names.size()> headings{
      "Failing now",       "No longer measured", "Regressions", "Changes of the machine",
      "Too early to tell", "Improvements"};
  if (group.state() != FindingState::standing) return "Acknowledged or over";
  return headings.at(static_cast<std::size_t>(group.kind()));
}

std::string group_title(const FindingGroup& group, const History& history) {
  const SeriesFinding& first = group.findings.front();
  std::string what = first.ratio > 1 ? "slower at" : "faster at";
  if (first.paired && first.paired->gates > 1 && first.entry == first.paired->last)
    what = "slower by";
  if (first.kind == FindingKind::machine) what = "moved with the machine near";
  if (first.kind == FindingKind::failure) what = "failing since";
  if (first.kind == FindingKind::unmeasured) what = "last measured at";
  return fmt::format("{} series {} {}", group.findings.size(), what,
                     entry_text(history.entries[first.entry]));
}

std::string finding_label(const SeriesFinding& finding) {
  return finding.kind <= FindingKind::unmeasured ? finding.lapse.status()
                                                 : change_text(finding.ratio);
}

std::string finding_sentence(const SeriesFinding& finding, const History& history) {
  const Series& series = history.series[finding.series];
  std::vector<std::string> parts;
  if (finding.kind == FindingKind::failure) {
    if (series.unmeasured) parts.emplace_back("It has not run on this machine since.");
    parts.emplace_back(series.was_timed() || !finding.after.empty() ? "" : "It has never passed.");
    parts.push_back(
        fmt::format("At {}, {}", entry_text(history.entries[finding.until]), finding.lapse.reason));
  } else if (finding.kind == FindingKind::unmeasured) {
    parts.push_back(finding.lapse.reason.substr(finding.lapse.reason.find(": ") + 2));
  }
  if (finding.step) parts.push_back(step_sentence(*finding.step, series, history));
  if (finding.paired) parts.push_back(paired_sentence(*finding.paired, history));
  const std::string state = state_sentence(finding, series);
  if (!state.empty() && finding.kind <= FindingKind::unmeasured) parts.back() += ".";
  parts.push_back(state);
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, " "));
}

std::vector<std::pair<std::string, std::string>> commands_of(const SeriesFinding& finding) {
  std::vector<std::pair<std::string, std::string>> commands{{"replay", finding.lapse.replay},
                                                            {"confirm", finding.commands.confirm},
                                                            {"bisect", finding.commands.bisect}};
  std::erase_if(commands, [&](const auto& command) {
    return command.second.empty() ||
           (finding.kind == FindingKind::machine && command.first == "bisect");
  });
  return commands;
}

std::string history_headline(const History& history) {
  std::vector<std::string> parts;
  const auto count = [&](FindingKind kind, const char* what) {
    if (const std::int64_t series = standing_series(kind, history); series > 0)
      parts.push_back(fmt::format("{} series {}", series, what));
  };
  count(FindingKind::failure, "failing");
  count(FindingKind::unmeasured, "no longer measured");
  count(FindingKind::regression, "with a regression");
  count(FindingKind::unconfirmed, "slower in too few commits to tell");
  if (history.series.empty()) {
    parts.emplace_back("too few runs to tell, as no series is stored or picked");
  } else if (!raises_alarm(history)) {
    const auto told = std::ranges::count_if(
        history.series, [](const Series& series) { return series.can_tell && !series.unmeasured; });
    parts.push_back(told == 0 ? "too few runs to tell whether anything regressed"
                              : fmt::format("no regression stands in {} series", told));
  }
  if (!history.complaints.empty())
    parts.push_back(counted(std::ssize(history.complaints), "file") + " could not be read");
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::string too_few_runs_text(const History& history) {
  const auto few = std::ranges::count_if(history.series, has_too_few_runs);
  if (few == 0) return "";
  return fmt::format("There are too few runs to tell for {} series: a step needs {} commits.", few,
                     2 * least_points_at_level);
}

bool raises_alarm(const History& history) {
  return std::ranges::any_of(history.groups, &FindingGroup::raises_alarm);
}

}  // namespace pixbench
