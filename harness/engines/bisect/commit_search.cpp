#include "harness/engines/bisect/commit_search.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include <pixbench/error.h>

#include "harness/model/matching.h"
#include "harness/model/verdict_sentence.h"
#include "harness/stats/paired.h"

namespace pixbench {
namespace {

constexpr int most_tests_of_range = 4;
constexpr int most_unsure_tests = 3;
// A commit is named only after this many gates have each found its change.
constexpr int confirming_tests = 2;
constexpr double interval_tail = 0.005;

}  // namespace

/// All tests of one case between two commits.
struct CommitSearch::Evidence {
  int tests = 0;
  /// The tests that found the change that is sought, and those that ruled it out.
  int found = 0;
  int ruled_out = 0;
  /// Why the two commits cannot be compared, if they cannot.
  std::string obstacle;
  double threshold = default_threshold;
  CaseChange change;
  /// The logarithm of the ratio, with its sign turned so that the change sought is positive.
  double size = 0;
  double margin = 0;

  [[nodiscard]] bool has_changed() const { return obstacle.empty() && found > ruled_out; }
  [[nodiscard]] bool is_unsure() const { return obstacle.empty() && found == ruled_out; }
};

CommitSearch::Evidence CommitSearch::evidence(const Range& range, const std::string& name) const {
  Evidence all{.change = {name}};
  std::vector<double> log_ratios;
  const VerdictKind sought = bisection_.faster ? VerdictKind::faster : VerdictKind::slower;
  for (const auto& [older, newer, verdict] : bisection_.tests) {
    if (older != range.older || newer != range.newer || result_name(verdict.subject) != name)
      continue;
    ++all.tests;
    all.threshold = verdict.threshold;
    if (!verdict.ratio) {
      all.obstacle = sentence(verdict);
    } else if (verdict.kind != VerdictKind::inconclusive) {
      ++(verdict.kind == sought ? all.found : all.ruled_out);
    }
    for (const PairTimes& pair : verdict.pairs) log_ratios.push_back(std::log(pair.ratio));
  }
  if (log_ratios.size() < 2) return all;
  const Estimate estimate = trimmed_mean(log_ratios);
  all.size = bisection_.faster ? -estimate.centre : estimate.centre;
  all.margin = estimate.margin(interval_tail);
  all.change = {name,
                std::exp(estimate.centre),
                {std::exp(estimate.centre - all.margin), std::exp(estimate.centre + all.margin)},
                std::ssize(log_ratios)};
  return all;
}

void CommitSearch::test(
    const Range& range, const CaseNames& cases,
    const std::function<bool(const std::string&, const Evidence&)>& wants_more) {
  while (true) {
    CaseNames waiting;
    int repetition = 0;
    for (const std::string& name : cases) {
      const Evidence known = evidence(range, name);
      if (!known.obstacle.empty() || known.tests >= most_tests_of_range ||
          (known.tests > 0 && !wants_more(name, known)))
        continue;
      waiting.insert(name);
      repetition = std::max(repetition, known.tests);
    }
    if (waiting.empty()) return;
    for (Verdict& verdict : tester_.gate(range.older, range.newer, waiting, repetition)) {
      if (waiting.erase(result_name(verdict.subject)) > 0)
        bisection_.tests.push_back({range.older, range.newer, std::move(verdict)});
    }
    for (const std::string& name : waiting) {
      const auto model = std::find_if(
          bisection_.tests.begin(), bisection_.tests.end(),
          [&](const CommitTest& each) { return result_name(each.verdict.subject) == name; });
      bisection_.tests.push_back({range.older,
                                  range.newer,
                                  {.subject = model->verdict.subject,
                                   .base_variant = model->verdict.base_variant,
                                   .kind = VerdictKind::skipped,
                                   .reason = "neither commit has this case"}});
    }
    tester_.save();
  }
}

void CommitSearch::test_until_sure(const Range& range, const CaseNames& cases) {
  test(range, cases, [](const std::string&, const Evidence& known) {
    return known.is_unsure() && known.tests < most_unsure_tests;
  });
}

CaseNames CommitSearch::changed_between(const std::string& older, const std::string& newer,
                                        const CaseNames& cases) {
  test_until_sure({older, newer}, cases);
  CaseNames changed = cases;
  std::erase_if(changed, [&](const std::string& name) {
    return !evidence({older, newer}, name).has_changed();
  });
  return changed;
}

CaseNames CommitSearch::compare_ends(const std::string& good, const std::string& bad) {
  if (bisection_.tests.empty()) {
    for (Verdict& verdict : tester_.gate(good, bad, {}, 0))
      bisection_.tests.push_back({good, bad, std::move(verdict)});
    tester_.save();
  }
  CaseNames cases;
  for (const CommitTest& each : bisection_.tests) {
    if (each.verdict.kind != VerdictKind::skipped) cases.insert(result_name(each.verdict.subject));
  }
  CaseNames changed = changed_between(good, bad, cases);
  for (const std::string& name : cases) {
    const Evidence known = evidence({good, bad}, name);
    if (!known.obstacle.empty()) {
      bisection_.notes.push_back("GOOD and BAD cannot be compared on one case. " + known.obstacle);
      continue;
    }
    bisection_.overall.push_back(known.change);
    if (known.is_unsure())
      leave_unresolved({good, bad}, name, "the tests could not tell whether it changed");
  }
  if (bisection_.overall.empty())
    throw InputError("GOOD and BAD cannot be compared on any case. " +
                     (bisection_.tests.empty() ? "" : sentence(bisection_.tests.front().verdict)));
  return changed;
}

void CommitSearch::search(const std::vector<NamedCommit>& line, const CaseNames& cases) {
  const auto first_culprit = std::ssize(bisection_.culprits);
  const auto first_unresolved = std::ssize(bisection_.unresolved);
  search_within(line, cases);

  // Cases that could not be compared at some commit were searched apart from the others.
  std::vector<Culprit>& culprits = bisection_.culprits;
  const auto place = [&](const Culprit& culprit) {
    return std::find_if(line.begin(), line.end(),
                        [&](const NamedCommit& each) { return each.commit == culprit.commit; });
  };
  std::stable_sort(culprits.begin() + first_culprit, culprits.end(),
                   [&](const Culprit& a, const Culprit& b) { return place(a) < place(b); });

  CaseNames lost = cases;
  for (const Culprit& culprit : std::span(culprits).subspan(first_culprit)) {
    for (const CaseChange& change : culprit.cases) lost.erase(change.name);
  }
  for (const UnresolvedRange& range : std::span(bisection_.unresolved).subspan(first_unresolved))
    lost.erase(range.change.name);
  for (const std::string& name : lost)
    leave_unresolved({line.front().commit, line.back().commit}, name,
                     "further tests did not find this change again in any one commit");
}

void CommitSearch::search_within(Line line, CaseNames cases) {
  // Commits that do not build come in runs, so the distance from the middle doubles after each one.
  std::vector<std::size_t> inner(line.size() - 2);
  std::iota(inner.begin(), inner.end(), 1);
  const auto order = [centre = (line.size() - 1) / 2](std::size_t index) {
    const std::size_t distance = std::max(index, centre) - std::min(index, centre);
    return std::pair(std::popcount(distance) > 1, distance);
  };
  std::stable_sort(inner.begin(), inner.end(),
                   [&](std::size_t a, std::size_t b) { return order(a) < order(b); });
  for (const std::size_t middle : inner) {
    if (!cases.empty() && is_usable(line[middle])) cases = split(line, middle, cases);
  }
  if (!cases.empty()) confirm(line, cases);
}

CaseNames CommitSearch::split(Line line, std::size_t middle, const CaseNames& cases) {
  const Range whole{line.front().commit, line.back().commit};
  const std::array halves{Range{whole.older, line[middle].commit},
                          Range{line[middle].commit, whole.newer}};
  CaseNames usable = cases;
  CaseNames refused;
  for (const Range& half : halves) {
    test_until_sure(half, usable);
    std::erase_if(usable, [&](const std::string& name) {
      const std::string obstacle = evidence(half, name).obstacle;
      if (!obstacle.empty() && refused.insert(name).second) skip(line[middle], obstacle);
      return !obstacle.empty();
    });
  }

  // The halves must add up to the whole, and one of them must hold the change.
  const auto is_in_doubt = [&](const std::string& name) {
    const auto [all, first, second] =
        std::tuple(evidence(whole, name), evidence(halves[0], name), evidence(halves[1], name));
    const double missing = all.size - first.size - second.size;
    return (!first.has_changed() && !second.has_changed()) ||
           missing > std::max(std::log1p(all.threshold),
                              std::hypot(all.margin, first.margin, second.margin));
  };
  for (int tests = 2; tests <= most_unsure_tests; ++tests) {
    CaseNames doubted = usable;
    std::erase_if(doubted, std::not_fn(is_in_doubt));
    for (const Range& range : {whole, halves[0], halves[1]})
      test(range, doubted,
           [&](const std::string&, const Evidence& known) { return known.tests < tests; });
  }

  std::array<CaseNames, 2> followed;
  for (const std::string& name : usable) {
    const Evidence all = evidence(whole, name);
    bool is_followed = false;
    for (const std::size_t side : {0, 1}) {
      const Evidence half = evidence(halves[side], name);
      // A step near the threshold gets either verdict, so a half that holds most of it counts too.
      const bool holds_most = half.obstacle.empty() && half.size > half.margin &&
                              half.size > 0.75 * all.size && all.found > 0;
      if (half.has_changed() || holds_most) is_followed = followed[side].insert(name).second;
    }
    if (!is_followed && all.has_changed())
      leave_unresolved(
          whole, name,
          "neither half of this range was found to be over the threshold. If the change "
          "is spread over several commits, a lower --threshold finds them");
  }
  search_within(line.first(middle + 1), followed[0]);
  search_within(line.subspan(middle), followed[1]);
  return refused;
}

void CommitSearch::confirm(Line line, const CaseNames& cases) {
  const Range range{line.front().commit, line.back().commit};
  test(range, cases, [](const std::string&, const Evidence& known) {
    return std::max(known.found, known.ruled_out) < confirming_tests;
  });
  Culprit culprit{line.back(), range.older, {line.begin() + 1, line.end() - 1}};
  for (const std::string& name : cases) {
    const Evidence known = evidence(range, name);
    if (known.has_changed() && known.found >= confirming_tests) {
      culprit.cases.push_back(known.change);
    } else {
      leave_unresolved(range, name, "repeated tests did not confirm a change over the threshold");
    }
  }
  if (culprit.cases.empty()) return;
  std::vector<Culprit>& culprits = bisection_.culprits;
  if (const auto known = std::find_if(culprits.begin(), culprits.end(),
                                      [&](const Culprit& each) {
                                        return each.commit == culprit.commit &&
                                               each.previous == culprit.previous;
                                      });
      known != culprits.end()) {
    culprit.cases.insert(culprit.cases.end(), known->cases.begin(), known->cases.end());
    culprits.erase(known);
  }
  std::sort(culprit.cases.begin(), culprit.cases.end(),
            [](const CaseChange& a, const CaseChange& b) {
              return std::abs(std::log(a.ratio)) > std::abs(std::log(b.ratio));
            });
  culprits.push_back(std::move(culprit));
  tester_.save();
}

bool CommitSearch::is_usable(const NamedCommit& commit) {
  if (unusable_.contains(commit.commit)) return false;
  const std::string obstacle = tester_.obstacle(commit.commit);
  if (obstacle.empty()) return true;
  unusable_.insert(commit.commit);
  skip(commit, obstacle);
  return false;
}

void CommitSearch::skip(const NamedCommit& commit, const std::string& reason) {
  std::vector<SkippedCommit>& skipped = bisection_.skipped;
  if (std::none_of(skipped.begin(), skipped.end(),
                   [&](const SkippedCommit& each) { return each.commit == commit.commit; }))
    skipped.push_back({commit, reason});
  tester_.save();
}

void CommitSearch::leave_unresolved(const Range& range, const std::string& name,
                                    const std::string& reason) {
  bisection_.unresolved.push_back({range.older, range.newer, evidence(range, name).change, reason});
}

}  // namespace pixbench
