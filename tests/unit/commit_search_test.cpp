#include "harness/engines/bisect/commit_search.h"

#include <cmath>
#include <map>

#include <gmock/gmock.h>

#include "harness/model/matching.h"
#include "tests/support/property.h"

namespace pixbench {
namespace {

/// Commit N is named "N". Each step multiplies the time from its commit on.
class ScriptedHistory : public CommitTester {
 public:
  std::string obstacle(const std::string& commit) override {
    built.insert(std::stoi(commit));
    return broken.contains(std::stoi(commit)) ? "it does not build" : "";
  }

  std::vector<Verdict> gate(const std::string& older, const std::string& newer,
                            const CaseNames& /*cases*/, int /*repetition*/) override {
    double ratio = 1;
    for (const auto& [commit, factor] : steps)
      ratio *= commit > std::stoi(older) && commit <= std::stoi(newer) ? factor : 1;
    if (gates++ == mistaken_gate) ratio = ratio > 1.02 ? 1 : 1.05;
    Verdict verdict{.subject = {.case_label = "case", .variant = "a/b/c"},
                    .kind = ratio > 1.02   ? VerdictKind::slower
                            : ratio < 0.98 ? VerdictKind::faster
                                           : VerdictKind::same,
                    .ratio = ratio};
    for (int pair = -3; pair <= 3; ++pair) verdict.pairs.push_back({ratio + 0.001 * pair, 1, 1});
    return {verdict};
  }

  std::vector<int> culprits() {
    std::vector<NamedCommit> line;
    for (int commit = 0; commit <= 32; ++commit) line.push_back({std::to_string(commit)});
    CommitSearch search(*this, bisection);
    search.search(line, search.compare_ends("0", "32"));
    std::vector<int> found;
    found.reserve(bisection.culprits.size());
    for (const Culprit& culprit : bisection.culprits) found.push_back(std::stoi(culprit.commit));
    return found;
  }

  std::map<int, double> steps;
  std::set<int> broken;
  std::set<int> built{0, 32};
  int gates = 0;
  int mistaken_gate = -1;
  Bisection bisection;
};

TEST(CommitSearch, FindsOneStepAnywhereWithSevenBuilds) {
  for (int commit = 1; commit <= 32; ++commit) {
    ScriptedHistory history;
    history.steps[commit] = 1.05;
    ASSERT_EQ(history.culprits(), std::vector{commit});
    EXPECT_EQ(history.built.size(), 7U);
    EXPECT_NEAR(history.bisection.culprits[0].cases[0].ratio, 1.05, 1e-3);
  }
}

TEST(CommitSearch, FindsEveryStepAndNoOtherCommit) {
  testing::expect_property(100, [] {
    ScriptedHistory history;
    for (auto count = testing::any_from(0, 4); count > 0; --count)
      history.steps[static_cast<int>(testing::any_from(1, 32))] =
          1 + 0.01 * static_cast<double>(testing::any_from(3, 50));
    std::vector<int> expected;
    expected.reserve(history.steps.size());
    for (const auto& [commit, factor] : history.steps) expected.push_back(commit);
    RC_ASSERT(history.culprits() == expected);
  });
}

TEST(CommitSearch, OneWrongVerdictLeadsToNoWrongCommit) {
  for (int mistaken = 1; mistaken < 14; ++mistaken) {
    ScriptedHistory history;
    history.steps[11] = 1.05;
    history.mistaken_gate = mistaken;
    EXPECT_EQ(history.culprits(), std::vector{11}) << mistaken;
  }
  ScriptedHistory flat;
  flat.mistaken_gate = 0;
  EXPECT_THAT(flat.culprits(), ::testing::IsEmpty());
}

TEST(CommitSearch, AChangeThatNoCommitHoldsIsStillReported) {
  for (const auto& steps : {std::map<int, double>{{5, 1.015}, {20, 1.015}},
                            std::map<int, double>{{5, 1.009}, {12, 1.009}, {20, 1.004}}}) {
    ScriptedHistory history;
    history.steps = steps;
    EXPECT_THAT(history.culprits(), ::testing::IsEmpty());
    EXPECT_EQ(history.bisection.unresolved.size(), 1U);
  }
}

TEST(CommitSearch, StepsOverCommitsThatDoNotBuild) {
  ScriptedHistory beside;
  beside.steps[15] = 1.1;
  beside.broken = {15, 16};
  ASSERT_EQ(beside.culprits(), std::vector{17});
  EXPECT_EQ(beside.bisection.culprits[0].or_skipped.size(), 2U);
  EXPECT_EQ(beside.bisection.skipped.size(), 2U);

  ScriptedHistory far;
  far.steps[2] = 1.1;
  for (int commit = 9; commit < 28; ++commit) far.broken.insert(commit);
  EXPECT_EQ(far.culprits(), std::vector{2});
  EXPECT_LE(far.built.size(), 13U);
}

}  // namespace
}  // namespace pixbench
