// Finds the commits at which a case's time steps. It keeps every test, tests both halves of each
// range that changed, and repeats a test where the results are unsure or disagree. It therefore
// finds several commits or none, and one wrong verdict does not send it astray.

#pragma once

#include <functional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "harness/model/bisection.h"

namespace pixbench {

/// Each element is a variant and its case, as `result_name` gives them.
using CaseNames = std::set<std::string>;

/// What the search needs of builds and gates. Every method may throw `Interrupted`.
class CommitTester {
 public:
  virtual ~CommitTester() = default;

  /// Returns why the commit cannot be tested, or an empty string if it can.
  virtual std::string obstacle(const std::string& commit) = 0;

  /// Gates `newer` against `older`, on these cases or, if there are none, on all.
  virtual std::vector<Verdict> gate(const std::string& older, const std::string& newer,
                                    const CaseNames& cases, int repetition) = 0;

  /// The search calls this whenever it has added to the bisection.
  virtual void save() {}
};

class CommitSearch {
 public:
  /// The search uses the tests that `bisection` already has, and adds to all
  /// of its lists.
  CommitSearch(CommitTester& tester, Bisection& bisection)
      : tester_(tester), bisection_(bisection) {}

  /// Compares the two commits on all cases, and returns those that changed in the way sought.
  /// Throws `InputError` if no case can be compared.
  CaseNames compare_ends(const std::string& good, const std::string& bad);

  /// Searches a line of commits, from the oldest, over which these cases changed.
  void search(const std::vector<NamedCommit>& line, const CaseNames& cases);

  /// Returns those of the cases that changed between the two commits.
  CaseNames changed_between(const std::string& older, const std::string& newer,
                            const CaseNames& cases);

 private:
  struct Range {
    std::string older;
    std::string newer;
  };
  struct Evidence;
  using Line = std::span<const NamedCommit>;

  [[nodiscard]] Evidence evidence(const Range& range, const std::string& name) const;
  /// Tests each case until `wants_more` is false for it, or it has had all its tests.
  void test(const Range& range, const CaseNames& cases,
            const std::function<bool(const std::string&, const Evidence&)>& wants_more);
  void test_until_sure(const Range& range, const CaseNames& cases);

  void search_within(Line line, CaseNames cases);
  /// Returns the cases that cannot be compared at that commit.
  CaseNames split(Line line, std::size_t middle, const CaseNames& cases);
  void confirm(Line line, const CaseNames& cases);
  bool is_usable(const NamedCommit& commit);
  void skip(const NamedCommit& commit, const std::string& reason);
  void leave_unresolved(const Range& range, const std::string& name, const std::string& reason);

  CommitTester& tester_;
  Bisection& bisection_;
  std::set<std::string> unusable_;
};

}  // namespace pixbench
