#include "harness/engines/history/finding_groups.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include <fmt/format.h>

#include "harness/base/hash.h"

namespace pixbench {
namespace {

constexpr std::size_t group_id_digits = 8;

/// Returns the first and the last position at which a finding may lie.
std::pair<std::size_t, std::size_t> range_of(const SeriesFinding& finding, const History& history) {
  const std::size_t at = history.position_of(finding.entry);
  if (!finding.step && !finding.paired) return {at, at};
  return {std::min(history.positions.at(finding.after) + 1, at),
          std::max(history.position_of(finding.until), at)};
}

}  // namespace

std::vector<FindingGroup> group_findings(std::vector<SeriesFinding> findings,
                                         const History& history) {
  // The findings whose commit is surest start the groups.
  std::ranges::stable_sort(findings, {}, [&](const SeriesFinding& finding) {
    const auto [first, last] = range_of(finding, history);
    return last - first;
  });
  std::vector<FindingGroup> groups;
  std::map<std::tuple<FindingKind, FindingState, std::string, bool, std::string>,
           std::map<std::size_t, std::size_t>>
      by_position;
  for (SeriesFinding& finding : findings) {
    const HistoryEntry& entry = history.entries[finding.entry];
    auto& others = by_position[{finding.kind, finding.state, entry.branch, finding.ratio < 1,
                                finding.acknowledgement}];
    const auto [first, last] = range_of(finding, history);
    auto group = others.find(entry.position);
    // A creep of many gates has no one commit to share.
    if (group == others.end() && (!finding.paired || finding.paired->gates == 1 || finding.step))
      group = others.lower_bound(first);
    if (group == others.end() || group->first > last) {
      group = others.emplace(entry.position, groups.size()).first;
      const std::string name = fmt::format("{}\n{}\n{}", static_cast<int>(finding.kind),
                                           entry.branch, entry.commit_or_id());
      groups.push_back({hash_text(name).substr(0, group_id_digits)});
    }
    groups[group->second].findings.push_back(std::move(finding));
  }
  for (FindingGroup& group : groups) {
    // The first finding names the group's commit, so it must be one that has that commit.
    const std::size_t position = history.position_of(group.findings.front().entry);
    std::ranges::stable_sort(group.findings, {}, [&](const SeriesFinding& finding) {
      return std::tuple(history.position_of(finding.entry) != position,
                        -std::abs(std::log(finding.ratio)), finding.series);
    });
  }
  std::ranges::stable_sort(groups, {}, [&](const FindingGroup& group) {
    return std::tuple(group.state() != FindingState::standing, group.kind(),
                      history.entries.size() - group.findings.front().entry);
  });
  return groups;
}

}  // namespace pixbench
