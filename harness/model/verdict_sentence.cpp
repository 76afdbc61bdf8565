#include "harness/model/verdict_sentence.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "harness/base/text.h"
#include "harness/stats/summary.h"

namespace pixbench {
namespace {

/// Formats a percentage, rounded down, with enough digits to show how far it is below 100%.
std::string confidence_text(double confidence) {
  const double doubt = std::clamp(1 - confidence, 1e-12, 1.0);
  const int digits = std::max(0, static_cast<int>(std::ceil(-std::log10(doubt) - 1e-9)) - 2);
  const double scale = std::pow(10, digits);
  return fmt::format("{:.{}f}%", std::floor((1 - doubt) * 100 * scale + 1e-6) / scale, digits);
}

std::string evidence(const Verdict& verdict) {
  if (!verdict.ratio) return "";
  std::string text = " The change in time is " + interval_text(verdict);
  if (!verdict.pairs.empty()) {
    std::vector<double> base_s(verdict.pairs.size());
    std::transform(verdict.pairs.begin(), verdict.pairs.end(), base_s.begin(),
                   std::mem_fn(&PairTimes::base_s));
    text += fmt::format(" of {}, with {} confidence, from {}", time_text(summarise(base_s).median),
                        confidence_text(verdict.confidence), counted(std::ssize(base_s), "pair"));
  }
  return text + caveat(verdict) + ".";
}

std::string claim(const Verdict& verdict, const std::string& than) {
  const double ratio = verdict.ratio.value_or(1);
  const std::string size = change_text(ratio).substr(1);
  const std::string ran = verdict.subject.checked() ? "passed its check" : "ran";
  const std::string over = boost::replace_first_copy(than, "than", "against");
  switch (verdict.kind) {
    case VerdictKind::failed:
      return "failed";
    case VerdictKind::grew:
      return "has a count that grew" + over;
    case VerdictKind::shrank:
      return "has a count that shrank" + over;
    case VerdictKind::slower:
      return fmt::format("is {} slower{}", size, than);
    case VerdictKind::accepted:
      if (verdict.counts) return "has, as accepted, a count that grew" + over;
      return verdict.ratio ? fmt::format("is, as accepted, {} slower{}", size, than)
                           : "is, as accepted, not timed";
    case VerdictKind::base_failed:
      return ran + ", but the base did not" + (verdict.subject.checked() ? "," : "");
    case VerdictKind::inconclusive:
      return verdict.ratio ? fmt::format("may or may not be slower{}", than) : "is undecided";
    case VerdictKind::removed:
      return "is gone from the candidate, and so is not timed";
    case VerdictKind::changed:
      return ran + ", but cannot be compared";
    case VerdictKind::faster:
      return fmt::format("takes {} less time{}", size, than);
    case VerdictKind::added:
      return ran + ", and is new";
    case VerdictKind::same:
      if (verdict.counts)
        return fmt::format("has no count that changed by more than {:g}%{}",
                           100 * verdict.threshold, over);
      return fmt::format("is not more than {:g}% slower{}", 100 * verdict.threshold, than);
    case VerdictKind::skipped:
      break;
  }
  return "was skipped";
}

}  // namespace

std::string sentence(const Verdict& verdict, const Quote& quote) {
  const Result& subject = verdict.subject;
  const std::string than =
      verdict.base_variant == subject.variant ? "" : " than " + quote(verdict.base_variant);
  const std::string cause = verdict.reason.substr(0, verdict.reason.find('\n'));
  return printable(fmt::format("{} {}{}{}.{}", quote(subject.variant), claim(verdict, than),
                               subject.imported() ? "" : " on " + quote(subject.case_label),
                               cause.empty() ? "" : ": " + quote(cause), evidence(verdict)));
}

std::string caveat(const Verdict& verdict) {
  if (verdict.subject.imported()) return " (unchecked)";
  if (!verdict.subject.checked() && verdict.pairs.empty() && verdict.kind > VerdictKind::accepted)
    return " (unchecked)";
  return verdict.calibrated || verdict.counts ? "" : " (uncalibrated)";
}

std::string interval_text(const Verdict& verdict) {
  if (!verdict.interval) return "";
  return change_text(verdict.interval->front()) + " to " + change_text(verdict.interval->back());
}

}  // namespace pixbench
