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

/// Returns `newer` and its first parents, the oldest first, as far as `older` lacks them.
std::vector<NamedCommit> first_parents_after(const Repository& repository, const std::string& older,
                                             const std::string& newer) {
  std::vector<NamedCommit> commits;
  for (const std::string& entry :
       repository.git_lines({"log", "--no-show-signature", "--first-parent", "--reverse",
                             "--format=%H %s", fmt::format("{}..{}", older, newer), "--"})) {
    const std::size_t space = std::min(entry.find(' '), entry.size());
    commits.push_back({entry.substr(0, space), entry.substr(std::min(space + 1, entry.size()))});
  }
  return commits;
}

/// Returns `good`, and then those of its descendants that are first parents of `bad`.
std::vector<NamedCommit> line_between(const Repository& repository, Bisection& bisection) {
  const std::vector<std::string> descendants = repository.git_lines(
      {"rev-list", "--ancestry-path", bisection.good + ".." + bisection.bad, "--"});
  const std::set<std::string> wanted(descendants.begin(), descendants.end());
  std::vector<NamedCommit> line = first_parents_after(repository, bisection.good, bisection.bad);
  if (std::erase_if(line, [&](const NamedCommit& each) { return !wanted.contains(each.commit); }) >
      0)
    bisection.notes.push_back(
        fmt::format("GOOD is on a branch that {0} merged, so {0} also stands for the commits that "
                    "were made beside that branch. "
                    "To search those, start from where the branch began.",
                    short_commit(line.front().commit)));
  line.insert(line.begin(), {bisection.good});
  return line;
}

/// Returns the commits of the branches that `merge` merged which made the same cases slower, and
/// the merge itself for the cases that none did. A branch may have merged the main line, so
/// commits that `main_line` already had are left out.
std::vector<Culprit> search_merged_branches(const Repository& repository, GatingTester& tester,
                                            CommitSearch& search, Bisection& bisection,
                                            Culprit merge, const std::string& main_line) {
  std::vector<Culprit> causes;
  const std::vector<std::string> parents = repository.git_lines({"rev-parse", merge.commit + "^@"});
  for (std::size_t parent = 1; parent < parents.size() && merge.or_skipped.empty(); ++parent) {
    std::vector<NamedCommit> line = first_parents_after(repository, parents[0], parents[parent]);
    if (line.empty()) continue;
    if (const auto fork = repository.try_git({"rev-parse", "--verify", line.front().commit + "^"}))
      line.insert(line.begin(), {*fork});
    if (line.size() < 2 || !tester.obstacle(line.front().commit).empty() ||
        !tester.obstacle(parents[parent]).empty())
      continue;
    CaseNames cases;
    for (const CaseChange& change : merge.cases) cases.insert(change.name);
    bisection.commits += std::ssize(line) - 1;
    search.search(line, search.changed_between(line.front().commit, parents[parent], cases));
    for (Culprit& found : std::exchange(bisection.culprits, {})) {
      for (Culprit& cause : search_merged_branches(repository, tester, search, bisection,
                                                   std::move(found), main_line)) {
        if (repository.is_ancestor(cause.commit, main_line)) continue;
        for (const CaseChange& change : cause.cases)
          std::erase_if(merge.cases,
                        [&](const CaseChange& each) { return each.name == change.name; });
        causes.push_back(std::move(cause));
      }
    }
  }
  if (!merge.cases.empty()) causes.push_back(std::move(merge));
  return causes;
}

/// Returns the command without the flags that change no test, so that a resumed one may add them.
std::vector<std::string> deciding_words(const std::vector<std::string>& command) {
  std::vector<std::string> words;
  for (std::size_t i = 0; i < command.size(); ++i) {
    const std::string flag = command[i].substr(0, command[i].find('='));
    if (flag == "--explain-budget" || flag == "--sampler") {
      i += flag == command[i] ? 1 : 0;
    } else if (flag != "--no-explain" && flag != "--into-merges") {
      words.push_back(command[i]);
    }
  }
  return words;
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
  bisection.settings = hash_text(
      fmt::format("{}\n{}\n{}\n{}\n{}", fmt::join(deciding_words(bisection.command), "\n"),
                  bisection.good, bisection.bad, bisection.cpu, toolchain_variables()));
  if (earlier && !earlier->complete && earlier->settings == bisection.settings) {
    bisection.builds = earlier->builds;
    bisection.tests = earlier->tests;
    progress.status(
        fmt::format("Resuming, with {} from before", counted(std::ssize(bisection.tests), "test")));
  } else if (earlier && !earlier->complete && !earlier->tests.empty()) {
    progress.warning(
        "starting anew, since the unfinished bisection in this folder had another command, other "
        "commits or another CPU");
  }
  if (const Source working = repository.working_source();
      working.dirty && working.commit == bisection.bad)
    bisection.notes.emplace_back("The working tree has uncommitted changes, which are not tested.");
  return bisection;
}

}  // namespace

FinishedBisection bisect(const BisectOptions& options, const std::optional<Bisection>& earlier,
                         const std::function<void(const Bisection&)>& save, Progress& progress) {
  const Repository repository(options.repository);
  FinishedBisection finished{begin_bisection(options, repository, earlier, progress)};
  Bisection& bisection = finished.bisection;
  const std::vector<NamedCommit> line = line_between(repository, bisection);
  bisection.commits = std::ssize(line) - 1;
  GatingTester tester(options, repository, bisection, save, progress);
  CommitSearch search(tester, bisection);
  // An earlier answer must not pass for this one's if a build fails.
  tester.save();
  try {
    search.search(line, search.compare_ends(bisection.good, bisection.bad));
    if (options.into_merges) {
      std::vector<Culprit> causes;
      for (const Culprit& culprit : std::exchange(bisection.culprits, {})) {
        const std::vector<Culprit> found = search_merged_branches(
            repository, tester, search, bisection, culprit, culprit.previous);
        causes.insert(causes.end(), found.begin(), found.end());
      }
      bisection.culprits = std::move(causes);
    }
    if (options.gate.explaining && !options.faster) {
      for (Culprit& culprit : bisection.culprits) {
        try {
          tester.explain(culprit);
        } catch (const InputError& error) {
          culprit.unexplained = error.what();
        }
      }
    }
    bisection.complete = true;
    tester.builds().remove_old_builds(progress);
  } catch (const Interrupted& interruption) {
    finished.interruption = interruption;
  }
  tester.save();
  return finished;
}

}  // namespace pixbench
