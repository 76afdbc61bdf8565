#include "reports/gate/gate_text.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "harness/stats/summary.h"
#include "reports/text.h"

namespace pixbench {
namespace {

/// Rounded down, to as many digits as keep it under 100%.
std::string confidence_text(double confidence) {
  const double doubt = std::clamp(1 - confidence, 1e-12, 1.0);
  const int digits = std::max(0, static_cast<int>(std::ceil(-std::log10(doubt) - 1e-9)) - 2);
  const double scale = std::pow(10, digits);
  return fmt::format("{:.{}f}%", std::floor((1 - doubt) * 100 * scale + 1e-6) / scale, digits);
}

std::string evidence(const Judgement& judgement) {
  if (!judgement.ratio) return "";
  std::string text = " The change in time is " + interval_text(judgement);
  if (!judgement.pairs.empty()) {
    std::vector<double> base_s(judgement.pairs.size());
    std::transform(judgement.pairs.begin(), judgement.pairs.end(), base_s.begin(),
                   std::mem_fn(&PairTimes::base_s));
    text += fmt::format(" of {}, with {} confidence, from {}", time_text(summarise(base_s).median),
                        confidence_text(judgement.confidence), counted(std::ssize(base_s), "pair"));
  }
  return text + caveat(judgement) + ".";
}

std::string claim(const Judgement& judgement, const std::string& than) {
  const double ratio = judgement.ratio.value_or(1);
  const std::string size = change_text(ratio).substr(1);
  const std::string ran = judgement.subject.checked() ? "passed its check" : "ran";
  switch (judgement.verdict) {
    case Verdict::failed:
      return "failed";
    case Verdict::slower:
      return fmt::format("is {} slower{}", size, than);
    case Verdict::accepted:
      return judgement.ratio ? fmt::format("is, as accepted, {} slower{}", size, than)
                             : "is, as accepted, not run";
    case Verdict::base_failed:
      return ran + ", but the base did not" + (judgement.subject.checked() ? "," : "");
    case Verdict::inconclusive:
      return judgement.ratio ? fmt::format("may or may not be slower{}", than) : "is undecided";
    case Verdict::removed:
      return "is gone from the candidate, and so is not timed";
    case Verdict::changed:
      return ran + ", but cannot be compared";
    case Verdict::faster:
      return fmt::format("takes {} less time{}", size, than);
    case Verdict::added:
      return ran + ", and is new";
    case Verdict::same:
      return fmt::format("is not more than {:g}% slower{}", 100 * judgement.threshold, than);
    case Verdict::skipped:
      break;
  }
  return "was skipped";
}

std::int64_t count_of(const Gate& gate, Verdict verdict) {
  return std::count_if(gate.verdicts.begin(), gate.verdicts.end(),
                       [&](const Judgement& each) { return each.verdict == verdict; });
}

}  // namespace

std::string sentence(const Judgement& judgement, const Quote& quote) {
  const Result& subject = judgement.subject;
  const std::string than =
      judgement.base_variant == subject.variant ? "" : " than " + quote(judgement.base_variant);
  const std::string cause = judgement.reason.substr(0, judgement.reason.find('\n'));
  return printable(fmt::format("{} {}{}{}.{}", quote(subject.variant), claim(judgement, than),
                               subject.checked() ? " on " + quote(subject.case_label) : "",
                               cause.empty() ? "" : ": " + quote(cause), evidence(judgement)));
}

std::string caveat(const Judgement& judgement) {
  if (!judgement.subject.checked()) return " (unchecked)";
  return judgement.calibrated ? "" : " (uncalibrated)";
}

std::string details(const Judgement& judgement) {
  const std::size_t end = judgement.reason.find('\n');
  return end == std::string::npos ? "" : printable(judgement.reason.substr(end + 1));
}

std::string interval_text(const Judgement& judgement) {
  if (!judgement.interval) return "";
  return change_text(judgement.interval->front()) + " to " +
         change_text(judgement.interval->back());
}

Headline headline(const Gate& gate) {
  const auto count = [&](Verdict verdict) { return count_of(gate, verdict); };
  const auto cases = [&](Verdict verdict, const char* what) {
    return count(verdict) == 0 ? "" : counted(count(verdict), "case") + " " + what;
  };
  const bool stopped = std::any_of(gate.verdicts.begin(), gate.verdicts.end(),
                                   [&](const Judgement& each) { return gate.is_stopped_by(each); });
  const bool compared =
      count(Verdict::same) + count(Verdict::faster) + count(Verdict::accepted) > 0;
  std::vector<std::string> parts{cases(Verdict::failed, "failed"),
                                 cases(Verdict::slower, "got slower")};
  if (count(Verdict::failed) + count(Verdict::slower) == 0) {
    if (count(Verdict::accepted) > 0) {
      parts.emplace_back("Nothing got slower but what was accepted");
    } else if (compared || count(Verdict::inconclusive) > 0) {
      parts.emplace_back("No slowdown was found");
    } else {
      parts.emplace_back("Nothing was compared");
    }
    parts.push_back(cases(Verdict::faster, "got faster"));
    parts.push_back(cases(Verdict::inconclusive, "stayed undecided"));
    parts.push_back(cases(Verdict::base_failed, "failed in the base"));
  }
  if (!gate.heading.complete) parts.emplace_back("the gate did not finish");
  if (gate.shard[1] > 1)
    parts.push_back(fmt::format("this is shard {} of {}", gate.shard[0], gate.shard[1]));
  std::erase(parts, "");
  const bool sure = compared && gate.heading.complete &&
                    count(Verdict::inconclusive) + count(Verdict::base_failed) == 0;
  return {fmt::format("{}", fmt::join(parts, "; ")), stopped ? "bad" : (sure ? "good" : "doubt")};
}

std::string verdict_counts(const Gate& gate) {
  std::vector<std::string> parts;
  for (std::size_t index = 0; index < verdict_names.size(); ++index) {
    if (const std::int64_t count = count_of(gate, static_cast<Verdict>(index)); count > 0)
      parts.push_back(fmt::format("{} {}", count, verdict_names[index]));
  }
  return parts.empty() ? "no cases" : fmt::format("{}", fmt::join(parts, ", "));
}

std::string side_text(const Source& source, const std::map<std::string, Build>& workers) {
  const bool is_bare_executable = workers.size() == 1 && workers.begin()->second.compiler.empty();
  if (!source.commit) return is_bare_executable ? workers.begin()->first : "a build outside git";
  return fmt::format("commit {}{}", source.commit->substr(0, 10),
                     source.dirty ? " with uncommitted changes" : "");
}

std::vector<const Judgement*> worst_first(const Gate& gate) {
  std::vector<const Judgement*> sorted(gate.verdicts.size());
  std::transform(gate.verdicts.begin(), gate.verdicts.end(), sorted.begin(),
                 [](const Judgement& each) { return &each; });
  std::stable_sort(sorted.begin(), sorted.end(), [](const Judgement* a, const Judgement* b) {
    return std::pair(a->verdict, -a->ratio.value_or(1)) <
           std::pair(b->verdict, -b->ratio.value_or(1));
  });
  return sorted;
}

std::string gate_table(const Gate& gate) {
  TextTable table({"verdict", ">change", ">interval", ">pairs", "variant", "case"});
  std::string sentences;
  std::map<std::string, int> skips;
  for (const Judgement* each : worst_first(gate)) {
    if (each->verdict == Verdict::skipped) {
      ++skips[each->reason];
      continue;
    }
    table.add({verdict_name(each->verdict) + caveat(*each),
               each->ratio ? change_text(*each->ratio) : "", interval_text(*each),
               each->pairs.empty() ? "" : std::to_string(each->pairs.size()), each->subject.variant,
               each->subject.case_label});
    if (each->verdict > Verdict::inconclusive && each->verdict != Verdict::faster) continue;
    sentences += fmt::format("\n{}\n", sentence(*each));
    if (!details(*each).empty()) sentences += indented(details(*each), 2) + "\n";
    if (each->verdict != Verdict::faster) sentences += fmt::format("  rerun: {}\n", each->rerun);
  }
  if (!skips.empty()) sentences += "\n";
  for (const auto& [reason, count] : skips)
    sentences += fmt::format("{} skipped: {}\n", counted(count, "case"), reason);
  return printable(fmt::format("{}{}\n{}: {} in {}.\n", table.text(), sentences,
                               headline(gate).text, verdict_counts(gate),
                               duration_text(gate.heading.duration_s)));
}

}  // namespace pixbench
