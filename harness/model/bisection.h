#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "harness/model/gate.h"

namespace pixbench {

struct NamedCommit {
  std::string commit;
  /// The first line of its message.
  std::string subject;
};

/// One verdict of one gate between two commits.
struct CommitTest {
  std::string older;
  std::string newer;
  Verdict verdict;
};

/// How one case's time changed between two commits, over all their tests.
struct CaseChange {
  /// The variant and its case, as `result_name` gives them.
  std::string name;
  double ratio = 1;
  /// This is a 99% confidence interval.
  std::array<double, 2> interval{1, 1};
  std::int64_t pairs = 0;
};

struct Culprit : NamedCommit {
  /// The commit that it was tested against, which is its parent unless some were skipped.
  std::string previous;
  /// The skipped commits after `previous`. Any of them may be the real cause.
  std::vector<NamedCommit> or_skipped;
  /// The greatest change is first, and the explanation is of that case.
  std::vector<CaseChange> cases;
  std::optional<Explanation> explanation;
  std::string unexplained;
};

struct SkippedCommit : NamedCommit {
  std::string reason;
};

/// A range over which a case changed or may have, in which no single commit could be named.
struct UnresolvedRange {
  std::string older;
  std::string newer;
  CaseChange change;
  std::string reason;
};

/// The content of a `bisect.json`.
struct Bisection {
  bool complete = false;
  std::vector<std::string> command;
  /// A hash of all that decides the tests. An unfinished bisection is resumed only if it is equal.
  std::string settings;
  std::string cpu;
  std::string good;
  std::string bad;
  /// True if it looks for speed-ups.
  bool faster = false;
  /// The commits after `good` that were searched.
  std::int64_t commits = 0;
  /// How often the build command ran, also before an interruption.
  std::int64_t builds = 0;
  /// Each case that could be compared between `good` and `bad`.
  std::vector<CaseChange> overall;
  /// These are in the order of the history.
  std::vector<Culprit> culprits;
  std::vector<SkippedCommit> skipped;
  std::vector<UnresolvedRange> unresolved;
  std::vector<std::string> notes;
  std::vector<CommitTest> tests;
};

std::string bisection_text(const Bisection& bisection);

/// Reads only what resuming needs: the settings, the builds and the tests.
/// Throws `InputError`.
Bisection read_bisection(const std::filesystem::path& file);

}  // namespace pixbench
