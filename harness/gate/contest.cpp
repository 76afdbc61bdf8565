#include "harness/gate/contest.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace pixbench {
namespace {

// Fewer give an interval so wide that it says nothing.
constexpr std::size_t fewest_pairs_shown = 4;

std::string with_status(const Outcome& outcome) {
  return fmt::format("{}: {}", status_name(outcome.status), outcome.reason);
}

std::pair<Verdict, std::string> verdict_without_times(const Contest& contest,
                                                      const PairResult& pair) {
  if (pair.candidate.failed() || pair.unjudged)
    return {Verdict::failed, with_status(pair.candidate)};
  if (!pair.candidate.ok()) {
    const std::string& why = pair.candidate.reason;
    if (contest.required && !pair.candidate.declined)
      return {Verdict::failed, "it is required, but was skipped: " + why};
    if (!pair.base.ok()) return {Verdict::skipped, why};
    return {contest.judgement.slowdown_accepted ? Verdict::accepted : Verdict::failed,
            "it skips a case that the base ran: " + why};
  }
  if (!contest.incomparable.empty()) return {Verdict::changed, contest.incomparable};
  if (pair.base.failed()) return {Verdict::base_failed, with_status(pair.base)};
  return {Verdict::added, "the base did not run it: " + pair.base.reason};
}

Finding estimate(Judgement& judgement, const PairedTest& test) {
  std::vector<double> log_ratios(judgement.pairs.size());
  std::transform(judgement.pairs.begin(), judgement.pairs.end(), log_ratios.begin(),
                 [](const PairTimes& pair) { return std::log(pair.ratio); });
  const Assessment found = test.assess(log_ratios, judgement.threshold);
  const auto ratio = [](double logarithm) { return std::exp(std::clamp(logarithm, -30.0, 30.0)); };
  judgement.ratio = ratio(found.estimate.centre);
  judgement.interval = {ratio(found.low), ratio(found.high)};
  judgement.confidence = found.confidence;
  judgement.standard_error = found.estimate.standard_error;
  return found.finding;
}

}  // namespace

void Contest::record(const PairResult& pair) {
  if (pair.times) {
    judgement.subject.clock = pair.clock;
    judgement.pairs.push_back(*pair.times);
    return;
  }
  std::tie(judgement.verdict, judgement.reason) = verdict_without_times(*this, pair);
  // A side that fails in one pair has no time in any.
  judgement.pairs.clear();
  judgement.ratio = judgement.standard_error = std::nullopt;
  judgement.interval.reset();
  decided = true;
}

void Contest::look(const PairedTest& test) {
  const Finding finding = estimate(judgement, test);
  slowdown_ruled_out = finding == Finding::not_slower;
  decided = finding != Finding::not_slower && finding != Finding::undecided;
  if (finding == Finding::slower)
    judgement.verdict = judgement.slowdown_accepted ? Verdict::accepted : Verdict::slower;
  if (finding == Finding::faster) judgement.verdict = Verdict::faster;
  if (finding == Finding::same) judgement.verdict = Verdict::same;
}

void Contest::give_up(const PairedTest& test, const std::string& cause) {
  decided = true;
  if (judgement.pairs.size() >= fewest_pairs_shown) {
    const Finding now = estimate(judgement, test);
    slowdown_ruled_out &= now != Finding::undecided && now != Finding::slower;
  }
  judgement.verdict = slowdown_ruled_out ? Verdict::same : Verdict::inconclusive;
  if (!slowdown_ruled_out)
    judgement.reason = judgement.pairs.empty() ? cause + " before it was checked" : cause;
}

}  // namespace pixbench
