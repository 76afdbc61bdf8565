#include "harness/engines/history/history_filter.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "harness/base/timestamp.h"
#include "harness/cases/names.h"
#include "harness/model/store/provenance.h"

namespace pixbench {
namespace {

bool is_machine(const std::string& name, const Machine& machine) {
  return name == machine.name || name == machine.id || name == machine.cpu;
}

bool is_variant(const std::string& filter, const Series& series) {
  return matches_filter(filter, series.subject.variant);
}

template <class Matches, class NameOf>
void require_some(const char* kind, const std::string& name, const History& history,
                  Matches matches, NameOf name_of) {
  if (std::ranges::any_of(history.series, matches)) return;
  std::set<std::string> names;
  for (const Series& series : history.series) names.insert(name_of(series));
  throw unknown_name(kind, name, {names.begin(), names.end()});
}

std::vector<bool> picked_series(const HistoryFilter& filter, const History& history) {
  const auto on_machine = [&](const Series& series) {
    return !filter.machine || is_machine(*filter.machine, series.machine);
  };
  const auto on_branch = [&](const Series& series) {
    return !filter.branch || plain_branch(*filter.branch) == series.branch;
  };
  if (filter.machine)
    require_some("stored machine", *filter.machine, history, on_machine, [](const Series& series) {
      return series.machine.name.value_or(series.machine.id);
    });
  if (filter.branch)
    require_some("stored branch", *filter.branch, history, on_branch,
                 [](const Series& series) { return series.branch; });
  for (const std::string& each : filter.variants)
    require_some(
        "stored variant", each, history,
        [&](const Series& series) { return is_variant(each, series); },
        [](const Series& series) { return series.subject.variant; });
  std::vector<bool> picked;
  picked.reserve(history.series.size());
  for (const Series& series : history.series) {
    picked.push_back(on_machine(series) && on_branch(series) &&
                     (filter.variants.empty() ||
                      std::ranges::any_of(filter.variants, [&](const std::string& each) {
                        return is_variant(each, series);
                      })));
  }
  if (!picked.empty() && std::ranges::count(picked, true) == 0)
    throw InputError("no series matches all of the filters together");
  return picked;
}

/// What `--since` keeps.
struct Period {
  std::size_t first_entry = 0;
  /// With a date, a failure also counts if it was measured since then, on an older commit.
  std::optional<std::int64_t> time;
};

Period period_since(const std::string& since, const History& history) {
  std::vector<std::size_t> positions;
  for (const auto& [commit, position] : history.positions) {
    if (commit == since || abbreviates(since, commit)) positions.push_back(position);
  }
  const auto first_entry = [&](auto is_recent) {
    return static_cast<std::size_t>(std::ranges::find_if(history.entries, is_recent) -
                                    history.entries.begin());
  };
  if (positions.size() == 1)
    return {first_entry([&](const HistoryEntry& entry) { return entry.position >= positions[0]; })};
  const std::optional<std::int64_t> time = parse_timestamp(since);
  if (!time || !positions.empty())
    throw InputError(fmt::format(
        "--since takes a date, as in 2027-01-05, or one stored commit, and not '{}'", since));
  return {first_entry([&](const HistoryEntry& entry) { return entry.time >= *time; }), time};
}

void cut_before(std::size_t first, Series& series) {
  const auto is_early = [&](const auto& item) { return item.entry < first; };
  std::erase_if(series.points, is_early);
  std::erase_if(series.failures, is_early);
  std::erase_if(series.steps, is_early);
  std::erase_if(series.marks, is_early);
  std::erase_if(series.creeps, [&](const PairedChange& creep) { return creep.last < first; });
  const std::size_t cut = std::erase_if(series.links, is_early);
  for (Link& link : series.links)
    link.parent = link.parent >= cut ? std::optional(*link.parent - cut) : std::nullopt;
}

}  // namespace

void apply_filter(const HistoryFilter& filter, History& history) {
  const std::vector<bool> picked = picked_series(filter, history);
  const Period period = filter.since ? period_since(*filter.since, history) : Period{};
  std::vector<bool> has_finding(picked.size());
  for (FindingGroup& group : history.groups) {
    std::erase_if(group.findings, [&](const SeriesFinding& finding) {
      const bool failed_since = finding.kind == FindingKind::failure && period.time &&
                                history.entries[finding.until].started >= period.time;
      return !picked[finding.series] || (finding.until < period.first_entry && !failed_since);
    });
    for (const SeriesFinding& finding : group.findings) has_finding[finding.series] = true;
  }
  std::erase_if(history.groups, [](const FindingGroup& group) { return group.findings.empty(); });

  std::vector<Series> kept;
  std::vector<std::size_t> new_index(picked.size());
  for (std::size_t index = 0; index < picked.size(); ++index) {
    Series& series = history.series[index];
    cut_before(period.first_entry, series);
    new_index[index] = kept.size();
    if (picked[index] && (has_finding[index] || series.was_timed() || !series.failures.empty()))
      kept.push_back(std::move(series));
  }
  history.series = std::move(kept);
  for (FindingGroup& group : history.groups) {
    for (SeriesFinding& finding : group.findings) finding.series = new_index[finding.series];
  }
}

}  // namespace pixbench
