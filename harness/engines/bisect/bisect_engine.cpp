#include "harness/engines/bisect/bisect_engine.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/base/hash.h"
#include "harness/base/text.h"
#include "harness/engines/bisect/commit_builds.h"
#include "harness/engines/bisect/commit_search.h"
#include "harness/engines/gate/explainer.h"
#include "harness/measure/machine.h"
#include "harness/model/matching.h"
#include "harness/platform/tool.h"

namespace pixbench {
namespace {

/// Every gate of a bisection would repeat the same notes and warnings.
class ProgressWithoutRepeats : public Progress {
 public:
  explicit ProgressWithoutRepeats(Progress& inner) : inner_(inner) {}

  void status(const std::string& text) override { inner_.status(text); }
  void note(const std::string& text) override {
    if (said_.insert(text).second) inner_.note(text);
  }
  void warning(const std::string& text) override {
    if (said_.insert(text).second) inner_.warning(text);
  }

 private:
  Progress& inner_;
  std::set<std::string> said_;
};

class GatingTester : public CommitTester {
 public:
  GatingTester(const BisectOptions& options, const Repository& repository, Bisection& bisection,
               const std::function<void(const Bisection&)>& save, Progress& progress)
      : options_(options),
        bisection_(bisection),
        save_(save),
        progress_(progress),
        builder_(repository, options.build_command, options.gate.scope.workers),
        builds_(repository, builder_,
                options.cache_folder.value_or(repository.common_folder() / "pixbench-bisect"),
                options.out),
        earlier_builds_(bisection.builds) {}

  std::vector<std::string> results_of(const std::string& commit) {
    return builder_.results_in(builds_.built_tree(commit, progress_), options_.gate.gbench);
  }

  std::string obstacle(const std::string& commit) override {
    try {
      results_of(commit);
      // A gate of the commit against itself is only planned, to see that it has the variants.
      plan_between(commit, commit, options_.gate);
      return "";
    } catch (const InputError& error) {
      const std::string reason = error.what();
      progress_.status(fmt::format("Skipping {}: {}", short_commit(commit),
                                   printable(reason.substr(0, reason.find('\n')))));
      return reason;
    }
  }

  std::vector<Verdict> gate(const std::string& older, const std::string& newer,
                            const CaseNames& cases, int repetition) override {
    GateOptions options = options_.gate;
    options.repetition = repetition;
    const std::unique_ptr<GatePlan> plan = plan_for(older, newer, cases, options);
    const FinishedGate finished = run_gate(*plan, options, progress_);
    if (finished.interruption) throw Interrupted(*finished.interruption);
    if (!finished.gate.metadata.complete) throw InputError(finished.gate.metadata.warnings.back());
    add_new(bisection_.notes, finished.gate.notices);
    for (const Verdict& verdict : finished.gate.verdicts) {
      if (verdict.kind == VerdictKind::skipped) continue;
      progress_.status(printable(fmt::format(
          "{}..{}: {} {}{}", short_commit(older), short_commit(newer), result_name(verdict.subject),
          verdict_name(verdict.kind), verdict.ratio ? ", " + change_text(*verdict.ratio) : "")));
    }
    return finished.gate.verdicts;
  }

  void save() override {
    bisection_.builds = earlier_builds_ + builds_.commands_run();
    save_(bisection_);
  }

  /// The culprit's verdict is known, so one pair is enough to make the comparison ready.
  void explain(Culprit& culprit) {
    const CaseChange& change = culprit.cases.front();
    const std::unique_ptr<GatePlan> plan =
        plan_for(culprit.previous, culprit.commit, {change.name}, options_.gate);
    FinishedGate finished;
    std::mt19937_64 random(options_.gate.scope.selection.seed);
    for (std::size_t index = 0; index < plan->comparisons.size(); ++index) {
      Comparison& comparison = *plan->comparisons[index];
      if (!comparison.decided) comparison.record(plan->run_pair(index, random));
      Verdict& verdict = finished.gate.verdicts.emplace_back(comparison.verdict);
      if (verdict.pairs.empty()) continue;
      verdict.kind = VerdictKind::slower;
      verdict.ratio = change.ratio;
    }
    explain_gate(*plan, options_.gate, finished, progress_);
    if (finished.interruption) throw Interrupted(*finished.interruption);
    for (const Verdict& verdict : finished.gate.verdicts) {
      if (result_name(verdict.subject) != change.name) continue;
      culprit.explanation = verdict.explanation;
      culprit.unexplained = verdict.pairs.empty() ? verdict.reason : verdict.unexplained;
    }
  }

  [[nodiscard]] const CommitBuilds& builds() const { return builds_; }

 private:
  std::unique_ptr<GatePlan> plan_between(const std::string& older, const std::string& newer,
                                         GateOptions options) {
    options.base = results_of(older);
    options.scope.workers = results_of(newer);
    if (older != newer)
      require_distinct_builds(options.base, options.scope.workers, builder_.recipe());
    return plan_gate(options, progress_);
  }

  std::unique_ptr<GatePlan> plan_for(const std::string& older, const std::string& newer,
                                     const CaseNames& cases, const GateOptions& options) {
    std::unique_ptr<GatePlan> plan = plan_between(older, newer, options);
    if (cases.empty()) return plan;
    plan->compared = std::ssize(cases);
    for (Comparison* comparison : plan->comparisons) {
      if (cases.contains(result_name(comparison->verdict.subject))) continue;
      comparison->decided = true;
      comparison->verdict.kind = VerdictKind::skipped;
    }
    return plan;
  }

  const BisectOptions& options_;
  Bisection& bisection_;
  const std::function<void(const Bisection&)>& save_;
  ProgressWithoutRepeats progress_;
  TreeBuilder builder_;
  CommitBuilds builds_;
  std::int64_t earlier_builds_;
};

/// Returns `older`, and then those of its descendants that are first parents of `newer`.
std::vector<NamedCommit> first_parent_line(const Repository& repository, const std::string& older,
                                           const std::string& newer) {
  const std::vector<std::string> descendants =
      repository.git_lines({"rev-list", "--ancestry-path", older + ".." + newer, "--"});
  const std::set<std::string> wanted(descendants.begin(), descendants.end());
  std::vector<NamedCommit> line{{older}};
  for (const std::string& entry :
       repository.git_lines({"log", "--no-show-signature", "--first-parent", "--reverse",
                             "--format=%H %s", older + ".." + newer, "--"})) {
    const std::size_t space = entry.find(' ');
    if (wanted.contains(entry.substr(0, space)))
      line.push_back({entry.substr(0, space), entry.substr(space + 1)});
  }
  return line;
}

/// Replaces a merge by the commits of its branch that made the same cases slower, if any did.
void search_merged_branch(const Repository& repository, GatingTester& tester, CommitSearch& search,
                          Bisection& bisection, Culprit merge) {
  const std::vector<std::string> parents = repository.git_lines({"rev-parse", merge.commit + "^@"});
  for (std::size_t parent = 1; parent < parents.size() && merge.or_skipped.empty(); ++parent) {
    const std::optional<std::string> fork =
        repository.try_git({"merge-base", merge.previous, parents[parent]});
    if (!fork || *fork == parents[parent] || !tester.obstacle(*fork).empty() ||
        !tester.obstacle(parents[parent]).empty())
      continue;
    CaseNames cases;
    for (const CaseChange& change : merge.cases) cases.insert(change.name);
    const std::vector<NamedCommit> line = first_parent_line(repository, *fork, parents[parent]);
    bisection.commits += std::ssize(line) - 1;
    std::vector<Culprit> found = std::exchange(bisection.culprits, {});
    search.search(line, search.changed_between(*fork, parents[parent], cases));
    std::swap(found, bisection.culprits);
    for (Culprit& culprit : found) {
      for (const CaseChange& change : culprit.cases)
        std::erase_if(merge.cases,
                      [&](const CaseChange& each) { return each.name == change.name; });
      search_merged_branch(repository, tester, search, bisection, std::move(culprit));
    }
  }
  if (!merge.cases.empty()) bisection.culprits.push_back(std::move(merge));
}

Bisection begin_bisection(const BisectOptions& options, const Repository& repository,
                          const std::optional<Bisection>& earlier, Progress& progress) {
  Bisection bisection{.command = options.gate.typed,
                      .cpu = describe_machine({}).cpu,
                      .good = repository.commit_of(options.good),
                      .bad = repository.commit_of(options.bad),
                      .faster = options.faster};
  if (bisection.good == bisection.bad) throw InputError("GOOD and BAD are the same commit");
  if (!repository.is_ancestor(bisection.good, bisection.bad)) {
    const char* advice = repository.is_ancestor(bisection.bad, bisection.good)
                             ? ". Give the older commit first; --faster looks for a speed-up"
                         : repository.shallow_commits().empty()
                             ? ". Start from their merge base, which git merge-base shows"
                             : ", as far as this shallow clone shows. Try git fetch --unshallow";
    throw InputError(printable(fmt::format("GOOD ({}) is not an ancestor of BAD ({}){}",
                                           options.good, options.bad, advice)));
  }
  bisection.settings =
      hash_text(fmt::format("{}\n{}\n{}\n{}\n{}", fmt::join(bisection.command, "\n"),
                            bisection.good, bisection.bad, bisection.cpu, toolchain_variables()));
  if (earlier && !earlier->complete && earlier->settings == bisection.settings) {
    bisection.builds = earlier->builds;
    bisection.tests = earlier->tests;
    progress.status(
        fmt::format("Resuming, with {} from before", counted(std::ssize(bisection.tests), "test")));
  }
  return bisection;
}

}  // namespace

FinishedBisection bisect(const BisectOptions& options, const std::optional<Bisection>& earlier,
                         const std::function<void(const Bisection&)>& save, Progress& progress) {
  const Repository repository(options.repository);
  FinishedBisection finished{begin_bisection(options, repository, earlier, progress)};
  Bisection& bisection = finished.bisection;
  const std::vector<NamedCommit> line =
      first_parent_line(repository, bisection.good, bisection.bad);
  bisection.commits = std::ssize(line) - 1;
  GatingTester tester(options, repository, bisection, save, progress);
  CommitSearch search(tester, bisection);
  // An earlier answer must not pass for this one's if a build fails.
  tester.save();
  try {
    search.search(line, search.compare_ends(bisection.good, bisection.bad));
    if (options.into_merges) {
      for (Culprit& culprit : std::exchange(bisection.culprits, {}))
        search_merged_branch(repository, tester, search, bisection, std::move(culprit));
    }
    if (options.gate.explaining && !options.faster) {
      for (Culprit& culprit : bisection.culprits) tester.explain(culprit);
    }
    bisection.complete = true;
    tester.builds().remove_old_builds();
  } catch (const Interrupted& interruption) {
    finished.interruption = interruption;
  }
  tester.save();
  return finished;
}

}  // namespace pixbench
