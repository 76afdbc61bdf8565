#include "reports/bisect/bisection_reports.h"

#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/base/text.h"
#include "harness/model/matching.h"
#include "reports/profile/explanation_text.h"

namespace pixbench {
namespace {

std::string commit_text(const NamedCommit& commit) {
  return fmt::format("{} \"{}\"", short_commit(commit.commit), commit.subject);
}

std::string range_text(const std::string& older, const std::string& newer) {
  return short_commit(older) + ".." + short_commit(newer);
}

std::string case_change_text(const CaseChange& change) {
  return fmt::format("{}: {} (99% interval {} to {}, {})", change.name, change_text(change.ratio),
                     change_text(change.interval[0]), change_text(change.interval[1]),
                     counted(change.pairs, "pair"));
}

std::string bisection_headline(const Bisection& bisection) {
  const char* direction = bisection.faster ? "faster" : "slower";
  const std::string effort =
      fmt::format("{} in {}, with {}", counted(bisection.commits, "commit"),
                  range_text(bisection.good, bisection.bad), counted(bisection.builds, "build"));
  if (!bisection.complete)
    return fmt::format("The search of {}, is unfinished. The same command resumes it.", effort);
  std::set<std::string> commits;
  for (const Culprit& culprit : bisection.culprits) commits.insert(culprit.commit);
  if (!commits.empty())
    return fmt::format("{} made a case {}, of {}.", counted(std::ssize(commits), "commit"),
                       direction, effort);
  return bisection.unresolved.empty()
             ? fmt::format("No commit is named: no case got {} over {}.", direction, effort)
             : fmt::format("No single commit can be named, of {}.", effort);
}

std::vector<std::string> culprit_lines(const Culprit& culprit) {
  std::vector<std::string> lines;
  lines.reserve(culprit.cases.size() + culprit.or_skipped.size());
  for (const CaseChange& change : culprit.cases) lines.push_back(case_change_text(change));
  for (const NamedCommit& skipped : culprit.or_skipped)
    lines.push_back(fmt::format("The cause may instead be {}, which could not be tested.",
                                commit_text(skipped)));
  return lines;
}

std::vector<std::string> bisection_remarks(const Bisection& bisection) {
  std::vector<std::string> lines = bisection.notes;
  for (const SkippedCommit& skipped : bisection.skipped)
    lines.push_back(fmt::format("Skipped {}: {}", commit_text(skipped), skipped.reason));
  for (const auto& [older, newer, change, reason] : bisection.unresolved)
    lines.push_back(
        fmt::format("In {}, {}: {}.", range_text(older, newer), case_change_text(change), reason));
  if (!bisection.culprits.empty() || !bisection.unresolved.empty()) return lines;
  for (const CaseChange& change : bisection.overall) lines.push_back(case_change_text(change));
  return lines;
}

}  // namespace

std::string bisection_summary(const Bisection& bisection) {
  std::string text;
  for (const std::string& line : bisection_remarks(bisection)) text += line + "\n";
  text += (text.empty() ? "" : "\n") + bisection_headline(bisection) + "\n";
  for (const Culprit& culprit : bisection.culprits) {
    text += "\n" + commit_text(culprit) + "\n";
    for (const auto& lines :
         {culprit_lines(culprit), explanation_lines(culprit.explanation, culprit.unexplained)}) {
      for (const std::string& line : lines) text += indented(line, 2) + "\n";
    }
  }
  return printable(text);
}

std::string bisection_page(const Bisection& bisection) {
  PageList culprits;
  for (const Culprit& culprit : bisection.culprits) {
    PageObject view = explanation_view(culprit.explanation, culprit.unexplained);
    view.insert({{"title", commit_text(culprit)}, {"changes", text_list(culprit_lines(culprit))}});
    culprits.emplace_back(view);
  }
  PageList tests;
  for (const auto& [older, newer, verdict] : bisection.tests) {
    if (verdict.kind == VerdictKind::skipped) continue;
    tests.emplace_back(PageObject{{"range", range_text(older, newer)},
                                  {"name", result_name(verdict.subject)},
                                  {"verdict", verdict_name(verdict.kind)},
                                  {"change", verdict.ratio ? change_text(*verdict.ratio) : ""},
                                  {"interval", interval_text(verdict)}});
  }
  const bool is_sure = bisection.complete && bisection.unresolved.empty();
  return render_page("bisect.html", {{"headline", bisection_headline(bisection)},
                                     {"tone", !bisection.culprits.empty() && !bisection.faster
                                                  ? "bad"
                                                  : (is_sure ? "good" : "doubt")},
                                     {"cpu", bisection.cpu},
                                     {"command", shell_command(bisection.command)},
                                     {"findings", text_list(bisection_remarks(bisection))},
                                     {"culprits", culprits},
                                     {"tests", tests}});
}

}  // namespace pixbench
