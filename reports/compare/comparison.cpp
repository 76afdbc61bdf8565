#include "reports/compare/comparison.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "reports/compare/parts.h"
#include "reports/facts.h"

namespace pixbench {
namespace {

std::vector<Difference> differences_of(const std::vector<LabelledRun>& runs) {
  std::vector<Difference> all;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    for (const auto& fact : facts_of(runs[index].run)) {
      if (fact.first == "Command" || fact.first == "Credit") continue;
      auto row = std::find_if(all.begin(), all.end(),
                              [&](const Difference& each) { return each.name == fact.first; });
      if (row == all.end())
        row = all.insert(row, {fact.first, std::vector<std::string>(runs.size())});
      row->values[index] = fact.second;
    }
  }
  std::erase_if(all, [](const Difference& each) {
    return std::set(each.values.begin(), each.values.end()).size() == 1;
  });
  return all;
}

std::vector<std::string> cautions_of(const SideBySide& comparison) {
  std::vector<std::string> cautions{
      "Stored times are no gate: two runs on one machine can differ by tens of percent. To judge a "
      "change of code, use pixbench gate."};
  for (const auto& [label, run] : comparison.runs) {
    if (!run.checked)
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
  for (std::size_t index = 0; index < comparison.contenders.size(); ++index) {
    const Contender& contender = comparison.contenders[index];
    if (!contender.device) continue;
    std::set<std::string> ways;
    std::set<std::string> handicaps;
    for (const BestRow& row : comparison.best) {
      const Result* result = row.results[index];
      if (result == nullptr) continue;
      ways.insert(fmt::format("the {} clock and a {} cache", result->clock, result->cache));
      for (const std::string& cause : result->device_state.throttling)
        handicaps.insert("throttling (" + cause + ")");
      if (result->clock == "events" && !result->device_state.launch_gaps_hidden)
        handicaps.insert("gaps between launches");
    }
    cautions.push_back(
        fmt::format("{} is timed with {}, and with its images already on the device.",
                    contender.label, fmt::join(ways, ", or ")));
    if (!handicaps.empty())
      cautions.push_back(
          fmt::format("Some times of {} include {}.", contender.label, fmt::join(handicaps, ", ")));
  }
  return cautions;
}

}  // namespace

SideBySide compare_runs(const std::vector<LabelledRun>& runs) {
  SideBySide comparison{.runs = runs, .differences = differences_of(runs)};
  line_up_variants(comparison);
  find_best_variants(comparison);
  find_scalings(comparison);
  comparison.cautions = cautions_of(comparison);
  return comparison;
}

std::optional<double> speed_up(const Result* first, const Result* other) {
  return first != nullptr && other != nullptr ? std::optional(best_s(*first) / best_s(*other))
                                              : std::nullopt;
}

const std::string& case_name(const Result& result) {
  return result.case_label.empty() ? result.variant : result.case_label;
}

}  // namespace pixbench
