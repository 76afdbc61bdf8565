#include "reports/compare/comparison_text.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/base/text.h"
#include "reports/score/score_reports.h"

namespace pixbench {
namespace {

/// A factor whose error is unknown gets no third digit.
std::string rough_factor_text(double factor) {
  return factor < 0.995 ? fmt::format("{:#.2g}×", factor)
                        : fmt::format("{:.{}f}×", factor, factor < 9.95 ? 1 : 0);
}

}  // namespace

std::string speed_up_text(const std::optional<SpeedUp>& speed_up) {
  if (!speed_up) return "";
  if (!speed_up->interval) return rough_factor_text(speed_up->value);
  return fmt::format("{}× ({} to {}){}", three_digits(speed_up->value),
                     three_digits((*speed_up->interval)[0]), three_digits((*speed_up->interval)[1]),
                     speed_up->is_too_close() ? ", too close to call" : "");
}

std::string mean_text(const MeanSpeedUp& mean) {
  std::string text = speed_up_text(mean);
  if (mean.with_transfers)
    text += fmt::format(" ({} with transfers)", rough_factor_text(*mean.with_transfers));
  text += fmt::format("{} on {}", mean.is_too_close() ? "," : "", counted(mean.cases, "case"));
  if (mean.other_winners > 0)
    text += fmt::format(", {} won by another variant", mean.other_winners);
  if (mean.for_money) text += "; work for money " + speed_up_text(mean.for_money);
  return text;
}

std::string fastest_text(const RunComparison& comparison) {
  if (!comparison.nothing_in_common.empty())
    return "No two files have a case in common. " + comparison.nothing_in_common;
  if (!comparison.fastest)
    return comparison.distinct_processors().size() < 2 ? "" : "No two have a case in common.";
  const auto& [winner, runner_up, mean, name] = *comparison.fastest;
  const std::string& first = comparison.processors[winner].label;
  const std::string& second = comparison.processors[runner_up].label;
  if (mean.is_too_close() || (!mean.interval && mean.value < least_lead_of_one_run))
    return fmt::format("Neither {0} nor {1} is shown to be faster ({2}). Over {1}, {0} has {3}.{4}",
                       first, second, name, mean_text(mean),
                       mean.interval ? "" : " A difference this small may be noise.");
  return fmt::format(
      "{} {} fastest ({}). Over {} its speed-up is {}.", first, mean.interval ? "is" : "was", name,
      comparison.distinct_processors().size() > 2 ? "the next, " + second + "," : second,
      mean_text(mean));
}

std::string error_text(const RunComparison& comparison) {
  std::vector<std::string> single;
  for (const LabelledRun& each : comparison.runs) {
    if (each.repeats.empty()) single.push_back(each.label);
  }
  if (single.empty()) {
    const auto lacks_error = [](const ComparedRow& row) {
      return std::any_of(row.speed_ups.begin() + 1, row.speed_ups.end(),
                         [](const auto& each) { return each && !each->interval; });
    };
    const auto lacking = std::count_if(comparison.rows.begin(), comparison.rows.end(), lacks_error);
    return "The intervals are at 95% confidence, and come from the repeats." +
           (lacking == 0 ? ""
                         : fmt::format(" For {} that only one file of a label has: no error known.",
                                       counted(lacking, "result")));
  }
  const std::string which = single.size() == comparison.runs.size()
                                ? "each"
                                : fmt::format("of {}", fmt::join(single, ", "));
  return fmt::format(
      "With one run {}: no error known. For intervals, give three runs or a score under each "
      "label.",
      which);
}

std::string win_text(const RunComparison& comparison, const BestRow& row) {
  if (!row.win) return "";
  const Win& win = *row.win;
  if (win.evidence.empty()) return win.lead.interval ? "too close to call" : "may be noise";
  constexpr std::array<const char*, cause_names.size()> phrases{
      "", " by another variant", " by threads", " by bandwidth", " by arithmetic"};
  return fmt::format("{} wins{}: {}", comparison.processors[win.winner].label,
                     phrases.at(static_cast<std::size_t>(win.cause)), win.evidence);
}

std::vector<std::vector<std::string>> score_rows(const RunComparison& comparison) {
  std::vector<std::vector<std::string>> rows;
  for (const auto& [key, name] : score_parts) {
    for (const LabelledRun& each : comparison.runs) {
      if (!each.score || !each.score->parts.contains(key)) continue;
      const ScorePart& part = each.score->parts.at(key);
      std::vector<std::string> remarks;
      if (each.price)
        remarks.push_back(three_digits(part.score / *each.price) + " for each unit of price");
      if (!part.doubt.empty()) remarks.emplace_back("not fit to quote");
      rows.push_back(
          {each.label, name, figure_text(part), fmt::format("{}", fmt::join(remarks, "; "))});
    }
  }
  return rows;
}

std::string thread_curve_text(const std::vector<ScalePoint>& curve) {
  std::vector<std::string> parts;
  for (std::size_t i = 1; i < curve.size(); ++i)
    parts.push_back(fmt::format("{} on {}", rough_factor_text(curve[i].value), curve[i].amount));
  const bool from_one = curve.empty() || curve.front().amount == 1;
  return fmt::format("{}{}", fmt::join(parts, ", "),
                     from_one ? "" : fmt::format(" (over {})", curve.front().amount));
}

}  // namespace pixbench
