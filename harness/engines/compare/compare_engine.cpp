#include "harness/engines/compare/compare_engine.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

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
      "Stored times are no gate: two runs on one machine can differ by tens of percent. To judge a "
      "change of code, use pixbench gate."};
  for (const auto& [label, run] : comparison.runs) {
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
    cautions.push_back(
        fmt::format("{} is timed with {}, and with its images already on the device.",
                    processor.label, fmt::join(ways, ", or ")));
    if (!overheads.empty())
      cautions.push_back(
          fmt::format("Some times of {} include {}.", processor.label, fmt::join(overheads, ", ")));
  }
  return cautions;
}

}  // namespace

RunComparison compare_runs(const std::vector<LabelledRun>& runs) {
  RunComparison comparison{.runs = runs, .differences = differences_of(runs)};
  line_up_variants(comparison);
  find_best_variants(comparison);
  find_scalings(comparison);
  comparison.cautions = cautions_of(comparison);
  return comparison;
}

}  // namespace pixbench
