#include "reports/case_chart.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "reports/text.h"

namespace pixbench {
namespace {

// Samples this much slower than the best, or more, sit at the end of their strip.
constexpr double strip_range = 0.5;
constexpr std::size_t most_dots = 60;

std::string percent(double share) {
  return fmt::format("{:.1f}", 100 * std::clamp(share, 0.0, 1.0));
}

/// Without a floor, the case's fastest result stands in for it.
double times_floor(const Result& result, const CaseResults& within) {
  return summarise(result.samples_s).best /
         result.floor_s.value_or(summarise(within.results.front()->samples_s).best);
}

PageList sample_dots(const Result& result) {
  std::vector<double> sorted = result.samples_s;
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
  const FigureTexts texts = figure_texts(result);
  const double ratio = times_floor(result, within);
  return {{"variant", without_algorithm(result.variant)},
          {"role", result.role},
          {"length", percent(std::log(ratio) / std::log(axis_end))},
          {"best", texts.best},
          {"times_floor", result.floor_s ? three_digits(ratio) + "×" : ""},
          {"dots", sample_dots(result)},
          {"spread",
           fmt::format("{}: median {}, worst {}", counted(std::ssize(result.samples_s), "sample"),
                       texts.median, time_text(summarise(result.samples_s).worst))}};
}

}  // namespace

PageObject case_chart(const std::vector<CaseResults>& cases) {
  double axis_end = 10;
  for (const CaseResults& each : cases) {
    for (const Result* result : each.results) {
      while (result->outcome.ok() && times_floor(*result, each) > axis_end) axis_end *= 10;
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
    const std::optional<double> floor_s = each.results.front()->floor_s;
    groups.emplace_back(PageObject{{"case", without_algorithm(each.label)},
                                   {"floor", if_any(floor_s ? time_text(*floor_s) : "")},
                                   {"bars", bars}});
  }
  return {{"ticks", ticks},
          {"decades", std::to_string(decades)},
          {"groups", groups},
          {"any", !groups.empty()}};
}

}  // namespace pixbench
