#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/base/text.h"
#include "harness/model/matching.h"
#include "harness/model/metrics.h"
#include "reports/compare/outputs.h"
#include "reports/result_text.h"
#include "reports/text_table.h"

namespace pixbench {
namespace {

constexpr std::size_t most_unmatched_names = 3;

std::string section(const std::string& title, const std::string& body) {
  return body.empty() ? "" : fmt::format("{}\n{}\n", title, body);
}

std::string variant_rows(const RunComparison& comparison) {
  std::vector<std::string> headings{"variant and case"};
  for (const LabelledRun& each : comparison.runs) {
    headings.push_back(">" + each.label);
    if (headings.size() > 2) headings.emplace_back("speed-up");
  }
  TextTable table(headings);
  for (const ComparedRow& row : comparison.rows) {
    std::vector<std::string> cells{result_name(*row.subject)};
    for (std::size_t run = 0; run < row.results.size(); ++run) {
      cells.push_back(row.results[run] == nullptr ? "-" : time_text(best_s(*row.results[run])));
      if (run > 0) cells.push_back(speed_up_text(row.speed_ups[run]));
    }
    table.add(cells);
  }
  return table.text();
}

std::string best_rows(const RunComparison& comparison) {
  TextTable table(
      {"case and device", ">best", "speed-up", ">of floor", ">with transfers", "variant"});
  bool any = false;
  for (const BestRow& row : comparison.best) {
    if (row.subject->case_label.empty()) continue;
    any = true;
    table.add({row.subject->case_label});
    for (const std::size_t index : comparison.distinct_processors()) {
      const Result* result = row.results[index];
      if (result == nullptr) continue;
      const MetricTexts texts = metric_texts(*result);
      table.add({"  " + comparison.processors[index].label, texts.best,
                 index == 0 ? "" : speed_up_text(row.speed_ups[index]), texts.floor_share,
                 texts.with_transfers, without_algorithm(result->variant)});
    }
    if (row.win && !row.win->evidence.empty()) table.add({"  " + win_text(comparison, row)});
  }
  return any ? table.text() : "";
}

std::string size_curve_text(const std::vector<ScalePoint>& curve) {
  std::vector<std::string> parts(curve.size());
  std::transform(curve.begin(), curve.end(), parts.begin(), [](ScalePoint point) {
    return fmt::format("{} at {} MP", three_digits(point.value), three_digits(point.amount / 1e6));
  });
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string scaling_rows(const RunComparison& comparison, const std::vector<Scaling>& scalings,
                         std::string (*curve_text)(const std::vector<ScalePoint>&)) {
  std::string text;
  for (const Scaling& scaling : scalings) {
    text += scaling.name + "\n";
    for (const std::size_t index : comparison.distinct_processors()) {
      if (!scaling.curves[index].empty())
        text += fmt::format("  {}: {}\n", comparison.processors[index].label,
                            curve_text(scaling.curves[index]));
    }
  }
  return text;
}

std::string difference_rows(const RunComparison& comparison) {
  std::string text;
  for (const Difference& difference : comparison.differences) {
    text += difference.name + "\n";
    for (std::size_t run = 0; run < difference.values.size(); ++run)
      text += fmt::format("  {}: {}\n", comparison.runs[run].label,
                          difference.values[run].empty() ? "none" : difference.values[run]);
  }
  return text;
}

std::string unmatched_rows(const RunComparison& comparison) {
  std::string text;
  for (const Unmatched& each : comparison.unmatched) {
    text += fmt::format("{} has no time for {}: {}\n", comparison.runs[each.run].label,
                        counted(std::ssize(each.names), "result"), each.reason);
    for (std::size_t i = 0; i < std::min(each.names.size(), most_unmatched_names); ++i)
      text += fmt::format("  {}\n", each.names[i]);
    if (each.names.size() > most_unmatched_names)
      text += fmt::format("  and {} more\n", each.names.size() - most_unmatched_names);
  }
  return text;
}

std::string summary_rows(const RunComparison& comparison) {
  std::string text;
  for (const SummaryRow& row : comparison.summary) {
    for (const std::size_t index : comparison.distinct_processors()) {
      if (index > 0 && row.means[index].cases > 0)
        text +=
            fmt::format("{} over {}, {}: {}\n", comparison.processors[index].label,
                        comparison.processors.front().label, row.name, mean_text(row.means[index]));
    }
  }
  if (fastest_text(comparison).empty()) return text;
  return fmt::format("{}{}\n{}\n", text, fastest_text(comparison), error_text(comparison));
}

std::string score_section(const RunComparison& comparison) {
  const std::vector<std::vector<std::string>> rows = score_rows(comparison);
  TextTable table({"label", "on", ">MP/s", ""});
  for (const std::vector<std::string>& row : rows) table.add(row);
  return rows.empty() ? "" : table.text();
}

}  // namespace

std::string comparison_table(const RunComparison& comparison) {
  if (!comparison.nothing_in_common.empty()) {
    std::string text = fastest_text(comparison) + "\n";
    for (const LabelledRun& each : comparison.runs) {
      for (const std::string& warning : each.run.warnings)
        text += fmt::format("{}: {}.\n", each.label, warning);
    }
    return printable(text);
  }
  return printable(section("EVERY VARIANT", variant_rows(comparison)) +
                   section("BEST CHECKED VARIANT", best_rows(comparison)) +
                   section("SPEED-UP BY THREADS",
                           scaling_rows(comparison, comparison.by_threads, thread_curve_text)) +
                   section("MEGAPIXELS A SECOND BY SIZE",
                           scaling_rows(comparison, comparison.by_size, size_curve_text)) +
                   section("WHAT DIFFERS", difference_rows(comparison)) +
                   section("NOT MATCHED", unmatched_rows(comparison)) +
                   section("SCORES", score_section(comparison)) +
                   section("GEOMETRIC MEAN SPEED-UP", summary_rows(comparison)) +
                   fmt::format("{}\n", fmt::join(comparison.cautions, "\n")));
}

}  // namespace pixbench
