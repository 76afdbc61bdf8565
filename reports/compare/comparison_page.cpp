#include <algorithm>

#include <fmt/format.h>

#include "harness/base/text.h"
#include "harness/model/matching.h"
#include "harness/model/metrics.h"
#include "reports/compare/comparison_charts.h"
#include "reports/compare/outputs.h"
#include "reports/log_plot.h"
#include "reports/result_text.h"

namespace pixbench {
namespace {

template <class Items, class Convert>
PageList page_list(const Items& items, Convert convert) {
  PageList list;
  for (const auto& item : items) list.emplace_back(convert(item));
  return list;
}

/// Returns the entries of the processors that the page shows.
template <class Item>
std::vector<Item> shown_of(const RunComparison& comparison, const std::vector<Item>& items) {
  std::vector<Item> shown;
  for (const std::size_t index : comparison.distinct_processors()) shown.push_back(items[index]);
  return shown;
}

PageList processor_list(const RunComparison& comparison) {
  PageList list;
  for (const Processor& each : shown_of(comparison, comparison.processors)) {
    const Machine& machine = comparison.runs[each.run].run.machine;
    list.emplace_back(PageObject{
        {"label", each.label},
        {"hue", hue_class(list.size())},
        {"hardware", each.device
                         ? each.device_name
                         : fmt::format("{}, {}", machine.cpu, counted(machine.cores, "core"))}});
  }
  return list;
}

PageObject summary_chart(const RunComparison& comparison, const SummaryRow& row) {
  const std::vector<MeanSpeedUp> means = shown_of(comparison, row.means);
  double longest = 1;
  for (const MeanSpeedUp& mean : means)
    longest = std::max({longest, mean.value, mean.with_transfers.value_or(0)});
  // This leaves room for the intervals. One that is wider is cut off.
  longest *= 1.25;
  const auto length = [&](double value) {
    return fmt::format("{:.1f}", 100 * std::min(value, longest) / longest);
  };
  const PageList processors = processor_list(comparison);
  PageList bars;
  for (std::size_t index = 0; index < means.size(); ++index) {
    const MeanSpeedUp& mean = means[index];
    if (mean.cases == 0) continue;
    bars.emplace_back(PageObject{
        {"processor", processors[index]},
        {"length", length(mean.value)},
        {"text", index == 0 ? "the others are relative to this" : mean_text(mean)},
        {"low", if_any(mean.interval ? length((*mean.interval)[0]) : "")},
        {"high", mean.interval ? length((*mean.interval)[1]) : ""},
        {"transfer_length", if_any(mean.with_transfers ? length(*mean.with_transfers) : "")}});
  }
  return {{"name", row.name}, {"shown", bars.size() > 1}, {"bars", bars}};
}

PageObject result_row(const std::string& name, const std::vector<const Result*>& results,
                      const SpeedUps& speed_ups) {
  const Result* fastest = nullptr;
  for (const Result* result : results) {
    if (result != nullptr && (fastest == nullptr || best_s(*result) < best_s(*fastest)))
      fastest = result;
  }
  const bool has_difference = std::any_of(speed_ups.begin(), speed_ups.end(), [](const auto& each) {
    return each && !each->may_be_noise();
  });
  return {
      {"name", name},
      {"cells", page_list(results, [&](const Result* const& result) {
         if (result == nullptr) return PageObject{{"best", false}, {"value", ""}};
         const MetricTexts texts = metric_texts(*result);
         return PageObject{
             {"best", texts.best},
             {"value", fmt::format("{}", best_s(*result))},
             {"fastest", has_difference && result == fastest},
             {"speed_up",
              &result == results.data() ? "" : speed_up_text(speed_ups[&result - results.data()])},
             {"variant", without_algorithm(result->variant)},
             {"floor_share", if_any(texts.floor_share)},
             {"with_transfers", if_any(texts.with_transfers)}};
       })}};
}

}  // namespace

std::string comparison_page(const RunComparison& comparison) {
  PageList best;
  for (const BestRow& row : comparison.best) {
    if (row.subject->case_label.empty()) continue;
    PageObject shown = result_row(row.subject->case_label, shown_of(comparison, row.results),
                                  shown_of(comparison, row.speed_ups));
    shown["why"] = win_text(comparison, row);
    best.emplace_back(shown);
  }
  const std::optional<Fastest>& fastest = comparison.fastest;
  const bool is_comparable = comparison.nothing_in_common.empty();
  PageObject page{
      {"headline", if_any(fastest_text(comparison))},
      {"tone", is_comparable && fastest && fastest->mean.interval && !fastest->mean.is_too_close()
                   ? "good"
                   : "doubt"},
      {"comparable", is_comparable},
      {"error", error_text(comparison)},
      {"scores",
       page_list(score_rows(comparison),
                 [](const std::vector<std::string>& row) {
                   return PageObject{
                       {"label", row[0]}, {"part", row[1]}, {"figure", row[2]}, {"remark", row[3]}};
                 })},
      {"runs", page_list(comparison.runs,
                         [](const LabelledRun& each) {
                           return PageObject{
                               {"label", each.label},
                               {"files", counted(each.files, each.score ? "score" : "run")},
                               {"started", each.run.started.substr(0, 10)}};
                         })},
      {"processors", processor_list(comparison)},
      {"summary", page_list(comparison.summary,
                            [&](const SummaryRow& row) { return summary_chart(comparison, row); })},
      {"cautions", text_list(comparison.cautions)},
      {"best_rows", best},
      {"rooflines", rooflines(comparison)},
      {"by_size", size_plots(comparison)},
      {"by_threads",
       page_list(comparison.by_threads,
                 [&](const Scaling& each) {
                   return PageObject{
                       {"name", each.name},
                       {"curves", page_list(shown_of(comparison, each.curves), thread_curve_text)}};
                 })},
      {"differences",
       page_list(comparison.differences,
                 [](const Difference& each) {
                   return PageObject{{"name", each.name}, {"values", text_list(each.values)}};
                 })},
      {"unmatched", page_list(comparison.unmatched,
                              [&](const Unmatched& each) {
                                return PageObject{
                                    {"label", comparison.runs[each.run].label},
                                    {"count", counted(std::ssize(each.names), "result")},
                                    {"reason", each.reason},
                                    {"names", text_list(each.names)}};
                              })},
      {"rows", page_list(comparison.rows, [](const ComparedRow& row) {
         return result_row(result_name(*row.subject), row.results, row.speed_ups);
       })}};
  for (const std::string name :
       {"best_rows", "rooflines", "scores", "by_size", "by_threads", "differences", "unmatched"})
    page["has_" + name] = page.at(name).is_non_empty_list();
  return render_page("compare.html", page);
}

}  // namespace pixbench
