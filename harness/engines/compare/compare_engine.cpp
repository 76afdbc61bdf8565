#include "harness/engines/compare/compare_engine.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/engines/compare/speed_ups.h"
#include "harness/engines/compare/stages.h"
#include "harness/model/environment.h"

namespace pixbench {
namespace {

std::vector<Difference> differences_of(const std::vector<LabelledRun>& runs) {
  std::vector<Difference> all;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    for (const auto& item : environment_of(runs[index].run)) {
      if (item.first == "Command" || item.first == "Credit") continue;
      auto row = std::find_if(all.begin(), all.end(),
                              [&](const Difference& each) { return each.name == item.first; });
      if (row == all.end())
        row = all.insert(row, {item.first, std::vector<std::string>(runs.size())});
      row->values[index] = item.second;
    }
  }
  std::erase_if(all, [](const Difference& each) {
    return std::set(each.values.begin(), each.values.end()).size() == 1;
  });
  return all;
}

std::vector<std::string> cautions_of(const RunComparison& comparison) {
  std::vector<std::string> cautions{
      "Stored times are no gate: runs on one machine can differ by tens of percent, and an "
      "interval covers only the drift that its repeats saw. To judge a change of code, use "
      "pixbench gate."};
  for (const LabelledRun& each : comparison.runs) {
    const std::string& label = each.label;
    const Run& run = each.run;
    if (!run.checked && !run.imported())
      cautions.push_back(label + " is partly unchecked: an algorithm in it has no reference.");
    if (run.imported())
      cautions.push_back(label +
                         " is unchecked: it comes from Google Benchmark, and no output was "
                         "compared with a reference.");
    for (const std::string& warning : run.warnings)
      cautions.push_back(fmt::format("{}: {}.", label, warning));
    const auto failures = std::count_if(run.results.begin(), run.results.end(),
                                        [](const Result& each) { return each.outcome.failed(); });
    if (failures > 0)
      cautions.push_back(
          fmt::format("{}: {} of its results failed, and have no time.", label, failures));
  }
  if (const auto has_speed_up =
          [](const BestRow& row) {
            return std::count(row.speed_ups.begin(), row.speed_ups.end(), std::nullopt) + 1 <
                   std::ssize(row.speed_ups);
          };
      comparison.runs.size() > 2 &&
      std::none_of(comparison.best.begin(), comparison.best.end(), has_speed_up))
    cautions.push_back(
        comparison.runs.front().label +
        " has no case in common with the others, so put another label first to get speed-ups.");
  std::set<TimingMethod> methods;
  for (const ComparedRow& row : comparison.rows) {
    for (const Result* result : row.results) {
      if (result != nullptr) methods.insert(result->measured.timing_method);
    }
  }
  if (methods.size() > 1)
    cautions.emplace_back(
        "Some of these times were taken on one repeated input, and others on switched inputs with "
        "every call checked. A variant that skips work is quicker only in the first kind.");
  for (std::size_t index = 0; index < comparison.processors.size(); ++index) {
    const Processor& processor = comparison.processors[index];
    if (!processor.device) continue;
    std::set<std::string> ways;
    std::set<std::string> overheads;
    for (const BestRow& row : comparison.best) {
      const Result* result = row.results[index];
      if (result == nullptr) continue;
      ways.insert(fmt::format("the {} clock and a {} cache", result->clock, result->cache));
      for (const std::string& cause : result->device_state.throttling)
        overheads.insert("throttling (" + cause + ")");
      if (result->clock == "events" && !result->device_state.launch_gaps_hidden)
        overheads.insert("gaps between launches");
    }
    const std::string name = processor.repeats_cpu
                                 ? "OpenCL on the CPU of " + comparison.runs[processor.run].label
                                 : processor.label;
    cautions.push_back(fmt::format("{} is timed with {}, and {}.", name, fmt::join(ways, ", or "),
                                   processor.repeats_cpu
                                       ? "so is shown only among the variants"
                                       : "with its images already on the device"));
    if (!overheads.empty())
      cautions.push_back(
          fmt::format("Some times of {} include {}.", name, fmt::join(overheads, ", ")));
  }
  return cautions;
}

/// Returns the commonest reason for a missing match, if no two runs share a case.
std::string why_nothing_is_common(const RunComparison& comparison) {
  if (comparison.runs.size() < 2) return "";
  for (const BestRow& row : comparison.best) {
    std::set<std::size_t> runs;
    for (std::size_t index = 0; index < row.results.size(); ++index) {
      if (row.results[index] != nullptr) runs.insert(comparison.processors[index].run);
    }
    if (runs.size() > 1) return "";
  }
  for (const ComparedRow& row : comparison.rows) {
    if (std::count(row.results.begin(), row.results.end(), nullptr) + 1 < std::ssize(row.results))
      return "";
  }
  for (const LabelledRun& each : comparison.runs) {
    const std::vector<Result>& results = each.run.results;
    if (results.empty() || std::any_of(results.begin(), results.end(),
                                       [](const Result& result) { return result.outcome.ok(); }))
      continue;
    const Result& first = *std::max_element(
        results.begin(), results.end(),
        [](const Result& a, const Result& b) { return !a.outcome.failed() && b.outcome.failed(); });
    return fmt::format("{} has no {}: {}: {}.", each.label, each.score ? "score" : "times",
                       result_name(first), outcome_word(first.outcome));
  }
  const auto most = std::max_element(
      comparison.unmatched.begin(), comparison.unmatched.end(),
      [](const Unmatched& a, const Unmatched& b) { return a.names.size() < b.names.size(); });
  if (most == comparison.unmatched.end()) return "They hold no times.";
  return fmt::format(
      "{} has no time for {}{}: {}.", comparison.runs[most->run].label, most->names.front(),
      most->names.size() > 1 ? fmt::format(" and {} more", most->names.size() - 1) : "",
      most->reason);
}

void require_comparable_scores(const std::vector<LabelledRun>& runs) {
  for (const auto& [key, name] : score_parts) {
    const ScoreFigures* first = nullptr;
    std::string first_label;
    for (const LabelledRun& each : runs) {
      if (!each.score || !each.score->parts.contains(key)) continue;
      if (first != nullptr) {
        require_comparable(*first, *each.score, first_label + " and " + each.label);
      } else {
        first = &*each.score;
        first_label = each.label;
      }
    }
  }
}

}  // namespace

RunComparison compare_runs(const std::vector<LabelledRun>& runs,
                           const std::vector<Difference>& settings) {
  require_comparable_scores(runs);
  RunComparison comparison{.runs = runs, .differences = differences_of(runs)};
  comparison.differences.insert(comparison.differences.begin(), settings.begin(), settings.end());
  line_up_variants(comparison);
  find_best_variants(comparison);
  explain_wins(comparison);
  find_scalings(comparison);
  comparison.nothing_in_common = why_nothing_is_common(comparison);
  comparison.cautions = cautions_of(comparison);
  for (const Difference& setting : settings)
    comparison.cautions.push_back(
        fmt::format("The runs are lined up across this difference. {}: {}.", setting.name,
                    fmt::join(setting.values, " against ")));
  return comparison;
}

}  // namespace pixbench
