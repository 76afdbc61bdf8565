#include "harness/engines/history/annotating.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>
#include <tuple>

#include <fmt/format.h>

#include "harness/cases/names.h"

namespace pixbench {
namespace {

/// More runs revise a regression's size, so only clear growth makes it stand again.
constexpr double allowed_growth = 0.05;
constexpr double allowed_share_of_growth = 0.25;

bool can_be_acknowledged(const SeriesFinding& finding) {
  return finding.state == FindingState::standing && finding.kind <= FindingKind::regression;
}

AcknowledgedFinding describe_finding(const SeriesFinding& finding, const History& history) {
  const Series& series = history.series[finding.series];
  const Machine& machine = series.machine;
  return {std::string(finding_kind_names.at(static_cast<std::size_t>(finding.kind))),
          series.subject.variant,
          series.subject.case_label,
          machine.name ? machine.id + " " + *machine.name : machine.id,
          series.branch,
          finding.after,
          history.entries[finding.until].commit_or_id(),
          finding.ratio,
          finding.kind == FindingKind::failure ? finding.lapse.status() : "",
          history.entries[finding.until].id};
}

bool covers(const AcknowledgedFinding& known, const SeriesFinding& finding,
            const History& history) {
  if (finding.kind != FindingKind::regression) {
    const auto spanned = std::span(history.entries).first(finding.until + 1).subspan(finding.entry);
    return std::ranges::find(spanned, known.run, &HistoryEntry::id) != spanned.end();
  }
  const auto until = history.positions.find(known.until);
  if (until == history.positions.end()) return false;
  const std::size_t last = history.position_of(finding.until);
  if (known.after == known.until) return until->second == last;
  // More runs may move a step by a few commits, so it is enough that the ranges overlap.
  const auto after = history.positions.find(known.after);
  const double size = std::log(known.ratio);
  return history.positions.at(finding.after) < until->second &&
         (after == history.positions.end() ? until->second <= last : after->second < last) &&
         std::log(finding.ratio) <= size + std::max(allowed_growth, allowed_share_of_growth * size);
}

}  // namespace

void apply_acknowledgements(const Annotations& annotations, const History& history,
                            std::vector<SeriesFinding>& findings) {
  const auto key_of = [&](const AcknowledgedFinding& each) {
    return std::tuple(each.kind, annotations.current_name(each.variant), each.case_label,
                      each.machine, each.branch, each.status);
  };
  std::multimap<decltype(key_of({})), std::pair<const AcknowledgedFinding*, const std::string*>>
      known;
  for (const Acknowledgement& acknowledgement : annotations.acknowledgements) {
    for (const AcknowledgedFinding& each : acknowledgement.findings)
      known.emplace(key_of(each), std::pair(&each, &acknowledgement.reason));
  }
  for (SeriesFinding& finding : findings) {
    if (!can_be_acknowledged(finding)) continue;
    const auto [first, last] = known.equal_range(key_of(describe_finding(finding, history)));
    const auto match = std::find_if(first, last, [&](const auto& each) {
      return covers(*each.second.first, finding, history);
    });
    if (match == last) continue;
    finding.state = FindingState::acknowledged;
    finding.acknowledgement = *match->second.second;
  }
}

Acknowledgement acknowledgement_of(const std::string& id, const std::string& reason,
                                   const History& history) {
  Acknowledgement acknowledgement{reason};
  std::vector<std::string> ids;
  for (const FindingGroup& group : history.groups) {
    if (!can_be_acknowledged(group.findings.front())) continue;
    ids.push_back(group.id);
    if (group.id != id) continue;
    for (const SeriesFinding& finding : group.findings)
      acknowledgement.findings.push_back(describe_finding(finding, history));
  }
  if (ids.empty()) throw InputError("nothing stands that could be acknowledged");
  if (acknowledgement.findings.empty()) throw unknown_name("standing finding", id, ids);
  return acknowledgement;
}

void require_joinable(const Rename& rename, const History& history) {
  if (rename.from == rename.to) throw InputError("the two names are the same");
  std::map<std::string, std::set<std::size_t>> runs;
  std::map<std::string, std::string> algorithms;
  for (const Series& series : history.series) {
    const Result& subject = series.subject;
    algorithms[subject.variant] = subject.imported() ? "" : subject.algorithm;
    if (subject.variant != rename.from && subject.variant != rename.to) continue;
    for (const Point& point : series.points) runs[subject.variant].insert(point.entry);
  }
  std::vector<std::string> names;
  names.reserve(algorithms.size());
  for (const auto& [name, algorithm] : algorithms) names.push_back(name);
  for (const std::string& name : {rename.from, rename.to}) {
    if (!algorithms.contains(name)) throw unknown_name("stored variant", name, names);
  }
  if (algorithms[rename.from] != algorithms[rename.to])
    throw InputError("the two variants are of different algorithms, so their times do not compare");
  if (std::ranges::any_of(runs[rename.from],
                          [&](std::size_t entry) { return runs[rename.to].contains(entry); }))
    throw InputError("one run has both variants, so one is not the other renamed");
}

}  // namespace pixbench
