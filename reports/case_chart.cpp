#include "reports/case_chart.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "harness/base/text.h"
#include "harness/model/matching.h"
#include "reports/result_text.h"

namespace pixbench {
namespace {

// Samples that are slower than the best by this fraction or more are drawn at the end of their
// strip.
constexpr double strip_range = 0.5;
constexpr std::size_t most_dots = 60;

std::string percent(double share) {
  return fmt::format("{:.1f}", 100 * std::clamp(share, 0.0, 1.0));
}

/// Returns where a case's axis starts: the lowest floor of its devices, or else its best time.
double origin_s(const CaseResults& each) {
  std::optional<double> lowest;
  for (const Result* result : each.results) {
    if (result->outcome.ok() && result->floor_s)
      lowest = std::min(lowest.value_or(*result->floor_s), *result->floor_s);
  }
  return lowest.value_or(best_s(*each.results.front()));
}

double bar_end_s(const Result& result) {
  const Metrics metrics = metrics_of(result);
  return metrics.with_transfers_s.value_or(metrics.times.best);
}

PageList sample_dots(const Result& result) {
  std::vector<double> sorted = result.measured.samples_s;
  std::sort(sorted.begin(), sorted.end());
  const std::size_t count = std::min(sorted.size(), most_dots);
  PageList dots;
  for (std::size_t dot = 0; dot < count; ++dot) {
    const double seconds = sorted[dot * (sorted.size() - 1) / std::max<std::size_t>(1, count - 1)];
    dots.emplace_back(percent((seconds / sorted.front() - 1) / strip_range));
  }
  return dots;
}

PageObject bar(const Result& result, const CaseResults& within, double axis_end) {
  const MetricTexts texts = metric_texts(result);
  const double best = best_s(result);
  const auto place = [&](double seconds) {
    return std::max(0.0, std::log(seconds / origin_s(within)) / std::log(axis_end));
  };
  const double own_floor = place(result.floor_s.value_or(0));
  return {
      {"variant", without_algorithm(result.variant)},
      {"role", result.role},
      {"on_cpu", result.device_is_cpu},
      {"length", percent(place(best))},
      {"transfer_length", percent(place(bar_end_s(result)) - place(best))},
      {"with_transfers", if_any(texts.with_transfers)},
      {"own_floor", if_any(own_floor > 0 ? percent(own_floor) : "")},
      {"best", texts.best},
      {"times_floor", result.floor_s ? three_digits(best / *result.floor_s) + "×" : ""},
      {"dots", sample_dots(result)},
      {"spread", fmt::format("{}: median {}, worst {}",
                             counted(std::ssize(result.measured.samples_s), "sample"), texts.median,
                             time_text(summarise(result.measured.samples_s).worst))}};
}

}  // namespace

PageObject case_chart(const std::vector<CaseResults>& cases) {
  double axis_end = 10;
  bool has_devices = false;
  for (const CaseResults& each : cases) {
    for (const Result* result : each.results) {
      if (!result->outcome.ok()) continue;
      has_devices |= result->device.has_value();
      while (bar_end_s(*result) / origin_s(each) > axis_end) axis_end *= 10;
    }
  }
  const auto decades = static_cast<int>(std::lround(std::log10(axis_end)));
  PageList ticks;
  for (int decade = 0; decade <= decades; ++decade) {
    ticks.emplace_back(
        PageObject{{"at", percent(static_cast<double>(decade) / decades)},
                   {"text", decade == 0 ? "floor" : fmt::format("{:g}×", std::pow(10, decade))}});
  }
  PageList groups;
  for (const CaseResults& each : cases) {
    PageList bars;
    for (const Result* result : each.results) {
      if (result->outcome.ok()) bars.emplace_back(bar(*result, each, axis_end));
    }
    if (bars.empty()) continue;

    groups.emplace_back(PageObject{
        {"case", without_algorithm(each.label)},
        {"floor", if_any(each.results.front()->floor_s ? time_text(origin_s(each)) : "")},
        {"bars", bars}});
  }
  return {{"ticks", ticks},
          {"decades", std::to_string(decades)},
          {"groups", groups},
          {"has_devices", has_devices},
          {"any", !groups.empty()}};
}

}  // namespace pixbench
