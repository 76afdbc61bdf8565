#include "reports/gate/gate_text.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/base/text.h"
#include "reports/profile/explanation_text.h"
#include "reports/text_table.h"

namespace pixbench {
namespace {

std::int64_t count_of(const Gate& gate, VerdictKind verdict) {
  return std::count_if(gate.verdicts.begin(), gate.verdicts.end(),
                       [&](const Verdict& each) { return each.kind == verdict; });
}

}  // namespace

std::string details(const Verdict& verdict) {
  const std::size_t end = verdict.reason.find('\n');
  return end == std::string::npos ? "" : printable(verdict.reason.substr(end + 1));
}

Headline headline(const Gate& gate) {
  const auto count = [&](VerdictKind verdict) { return count_of(gate, verdict); };
  const auto cases = [&](VerdictKind verdict, const char* what) {
    return count(verdict) == 0 ? "" : counted(count(verdict), "case") + " " + what;
  };
  const bool stopped = std::any_of(gate.verdicts.begin(), gate.verdicts.end(),
                                   [&](const Verdict& each) { return gate.is_stopped_by(each); });
  const bool compared = count(VerdictKind::same) + count(VerdictKind::faster) +
                            count(VerdictKind::shrank) + count(VerdictKind::accepted) >
                        0;
  std::vector<std::string> parts{cases(VerdictKind::failed, "failed"),
                                 cases(VerdictKind::slower, "got slower"),
                                 cases(VerdictKind::grew, "had a count that grew")};
  if (count(VerdictKind::failed) + count(VerdictKind::slower) + count(VerdictKind::grew) == 0) {
    if (count(VerdictKind::accepted) > 0) {
      parts.emplace_back(gate.traffic ? "No count grew but what was accepted"
                                      : "Nothing got slower but what was accepted");
    } else if (compared || count(VerdictKind::inconclusive) > 0) {
      parts.emplace_back(gate.traffic ? "No count grew" : "No slowdown was found");
    } else {
      parts.emplace_back("Nothing was compared");
    }
    parts.push_back(cases(VerdictKind::faster, "got faster"));
    parts.push_back(cases(VerdictKind::shrank, "had a count that shrank"));
    parts.push_back(cases(VerdictKind::inconclusive, "stayed undecided"));
    parts.push_back(cases(VerdictKind::base_failed, "failed in the base"));
  }
  if (!gate.rule_changes.empty()) parts.emplace_back("the candidate changed the rules");
  if (!gate.metadata.complete) parts.emplace_back("the gate did not finish");
  if (gate.shard[1] > 1)
    parts.push_back(fmt::format("this is shard {} of {}", gate.shard[0], gate.shard[1]));
  std::erase(parts, "");
  const bool sure = compared && gate.metadata.complete && gate.rule_changes.empty() &&
                    count(VerdictKind::inconclusive) + count(VerdictKind::base_failed) == 0;
  return {fmt::format("{}", fmt::join(parts, "; ")), stopped ? "bad" : (sure ? "good" : "doubt")};
}

std::vector<Announcement> announcements(const Gate& gate) {
  std::vector<Announcement> all;
  all.reserve(gate.rule_changes.size() + gate.notices.size());
  for (const std::string& text : gate.rule_changes)
    all.push_back({"Changed rule", printable(text)});
  for (const std::string& text : gate.notices) all.push_back({"Notice", printable(text)});
  return all;
}

std::string verdict_counts(const Gate& gate) {
  std::vector<std::string> parts;
  for (std::size_t index = 0; index < verdict_names.size(); ++index) {
    if (const std::int64_t count = count_of(gate, static_cast<VerdictKind>(index)); count > 0)
      parts.push_back(fmt::format("{} {}", count, verdict_names[index]));
  }
  return parts.empty() ? "no cases" : fmt::format("{}", fmt::join(parts, ", "));
}

std::vector<const Verdict*> worst_first(const Gate& gate) {
  std::vector<const Verdict*> sorted(gate.verdicts.size());
  std::transform(gate.verdicts.begin(), gate.verdicts.end(), sorted.begin(),
                 [](const Verdict& each) { return &each; });
  std::stable_sort(sorted.begin(), sorted.end(), [](const Verdict* a, const Verdict* b) {
    return std::pair(a->kind, -a->ratio.value_or(1)) < std::pair(b->kind, -b->ratio.value_or(1));
  });
  return sorted;
}

std::string gate_table(const Gate& gate) {
  TextTable table({"verdict", ">change", ">interval", ">pairs", "variant", "case"});
  std::string sentences;
  std::map<std::string, int> skips;
  for (const Verdict* each : worst_first(gate)) {
    if (each->kind == VerdictKind::skipped) {
      ++skips[each->reason];
      continue;
    }
    table.add({verdict_name(each->kind) + caveat(*each),
               each->ratio ? change_text(*each->ratio) : "", interval_text(*each),
               each->pairs.empty() ? "" : std::to_string(each->pairs.size()), each->subject.variant,
               each->subject.case_label});
    const bool is_gain = each->kind == VerdictKind::faster || each->kind == VerdictKind::shrank;
    if (each->kind > VerdictKind::inconclusive && !is_gain) continue;
    sentences += fmt::format("\n{}\n", sentence(*each));
    if (!details(*each).empty()) sentences += indented(details(*each), 2) + "\n";
    for (const std::string& line : explanation_lines(each->explanation, each->unexplained))
      sentences += indented(line, 2) + "\n";
    if (!is_gain) sentences += fmt::format("  rerun: {}\n", each->rerun);
  }
  if (!skips.empty()) sentences += "\n";
  for (const auto& [reason, count] : skips)
    sentences += fmt::format("{} skipped: {}\n", counted(count, "case"), reason);
  std::string top;
  for (const auto& [title, text] : announcements(gate)) top += fmt::format("{}: {}\n", title, text);
  if (!top.empty()) top += "\n";
  return printable(fmt::format("{}{}{}\n{}: {} in {}.\n", top, table.text(), sentences,
                               headline(gate).text, verdict_counts(gate),
                               duration_text(gate.metadata.duration_s)));
}

}  // namespace pixbench
