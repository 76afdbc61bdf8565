#include "harness/engines/gate/comparison.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/base/text.h"

namespace pixbench {
namespace {

// With fewer pairs, the interval is too wide to be useful.
constexpr std::size_t fewest_pairs_shown = 4;

// An anomaly fails the candidate once it has appeared this often, and in most of the pairs.
constexpr int fewest_pairs_with_anomaly = 4;

void decide_without_times(Comparison& comparison, VerdictKind kind, const std::string& reason) {
  Verdict& verdict = comparison.verdict;
  verdict.kind = kind;
  verdict.reason = reason;
  // If a side fails in one pair, the times of the earlier pairs are discarded too.
  verdict.pairs.clear();
  verdict.ratio = verdict.standard_error = std::nullopt;
  verdict.interval.reset();
  comparison.decided = true;
}

std::string with_status(const Outcome& outcome) {
  return fmt::format("{}: {}", status_name(outcome.status), outcome.reason);
}

std::pair<VerdictKind, std::string> verdict_without_times(const Comparison& comparison,
                                                          const PairResult& pair) {
  if (pair.right_by_own_rules) {
    const std::string reason = "wrong by the base's rules: " + pair.candidate.reason +
                               "\nIt is right by the candidate's own rules.";
    if (comparison.verdict.slowdown_accepted) return {VerdictKind::accepted, reason};
    return {
        VerdictKind::failed,
        reason +
            " If the output is meant to change, raise the suite's revision or accept the variant."};
  }
  if (pair.candidate.failed() || pair.unchecked)
    return {VerdictKind::failed, with_status(pair.candidate)};
  if (!pair.candidate.ok()) {
    const std::string& why = pair.candidate.reason;
    if (comparison.required && !pair.candidate.declined)
      return {VerdictKind::failed, "it is required, but was skipped: " + why};
    if (!pair.base.ok()) return {VerdictKind::skipped, why};
    return {comparison.verdict.slowdown_accepted ? VerdictKind::accepted : VerdictKind::failed,
            "it skips a case that the base ran: " + why};
  }
  if (!comparison.incomparable.empty()) return {VerdictKind::changed, comparison.incomparable};
  if (pair.base.failed()) return {VerdictKind::base_failed, with_status(pair.base)};
  return {VerdictKind::added, "the base did not run it: " + pair.base.reason};
}

std::pair<VerdictKind, std::string> verdict_on_counts(const Verdict& verdict,
                                                      const std::array<TrafficCounts, 2>& counts) {
  std::vector<std::string> grown;
  std::vector<std::string> shrunk;
  for (const auto& [name, member, is_gated] : count_kinds) {
    const auto older = static_cast<double>(counts[0].*member);
    const auto newer = static_cast<double>(counts[1].*member);
    if (!is_gated || std::max(older, newer) <= (1 + verdict.threshold) * std::min(older, newer))
      continue;
    (newer > older ? grown : shrunk)
        .push_back(fmt::format("{} went from {} to {}{}", name, counts[0].*member,
                               counts[1].*member,
                               older > 0 ? " (" + change_text(newer / older) + ")" : ""));
  }
  VerdictKind kind = shrunk.empty() ? VerdictKind::same : VerdictKind::shrank;
  if (!grown.empty()) kind = verdict.slowdown_accepted ? VerdictKind::accepted : VerdictKind::grew;
  add_new(grown, shrunk);
  return {kind, fmt::format("{}", fmt::join(grown, "; "))};
}

Finding estimate(Verdict& verdict, const PairedTest& test) {
  std::vector<double> log_ratios(verdict.pairs.size());
  std::transform(verdict.pairs.begin(), verdict.pairs.end(), log_ratios.begin(),
                 [](const PairTimes& pair) { return std::log(pair.ratio); });
  const Assessment found = test.assess(log_ratios, verdict.threshold);
  const auto ratio = [](double logarithm) { return std::exp(std::clamp(logarithm, -30.0, 30.0)); };
  verdict.ratio = ratio(found.estimate.centre);
  verdict.interval = {ratio(found.low), ratio(found.high)};
  verdict.confidence = found.confidence;
  verdict.standard_error = found.estimate.standard_error;
  return found.finding;
}

}  // namespace

void Comparison::record(const PairResult& pair) {
  if (pair.times) {
    verdict.subject.clock = pair.clock;
    verdict.timing_method = pair.method;
    verdict.pairs.push_back(*pair.times);
    if (!pair.anomaly.empty() && ++pairs_with_anomaly >= fewest_pairs_with_anomaly &&
        pairs_with_anomaly > std::ssize(verdict.pairs) / 2)
      fail(fmt::format("wrong: in {} of {} pairs, {}", pairs_with_anomaly, verdict.pairs.size(),
                       pair.anomaly));
    return;
  }
  const bool is_counted = pair.counts && pair.base.ok() && pair.candidate.ok();
  if (is_counted) verdict.counts = pair.counts;
  const auto [kind, reason] =
      is_counted ? verdict_on_counts(verdict, *pair.counts) : verdict_without_times(*this, pair);
  decide_without_times(*this, kind, reason);
}

void Comparison::fail(const std::string& reason) {
  if (!decided || verdict.kind != VerdictKind::failed)
    decide_without_times(*this, VerdictKind::failed, reason);
}

void Comparison::look(const PairedTest& test) {
  const Finding finding = estimate(verdict, test);
  slowdown_ruled_out = finding == Finding::not_slower;
  decided = finding != Finding::not_slower && finding != Finding::undecided;
  if (finding == Finding::slower)
    verdict.kind = verdict.slowdown_accepted ? VerdictKind::accepted : VerdictKind::slower;
  if (finding == Finding::faster) verdict.kind = VerdictKind::faster;
  if (finding == Finding::same) verdict.kind = VerdictKind::same;
}

void Comparison::give_up(const PairedTest& test, const std::string& cause) {
  decided = true;
  if (verdict.pairs.size() >= fewest_pairs_shown) {
    const Finding now = estimate(verdict, test);
    slowdown_ruled_out &= now != Finding::undecided && now != Finding::slower;
  }
  verdict.kind = slowdown_ruled_out ? VerdictKind::same : VerdictKind::inconclusive;
  if (!slowdown_ruled_out)
    verdict.reason = verdict.pairs.empty() ? cause + " before it was checked" : cause;
}

}  // namespace pixbench
