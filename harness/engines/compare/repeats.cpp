#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>

#include "harness/base/lists.h"
#include "harness/base/text.h"
#include "harness/engines/compare/compare_engine.h"
#include "harness/engines/compare/speed_ups.h"
#include "harness/model/environment.h"
#include "harness/model/matching.h"

namespace pixbench {
namespace {

/// A copy would pass for a repeat that agrees exactly.
void drop_copies(std::vector<StoredTimes>& files, std::vector<std::string>& warnings) {
  std::set<std::pair<std::string, std::vector<double>>> seen;
  const auto is_copy = [&](const StoredTimes& file) {
    std::vector<double> samples;
    for (const Result& result : file.run.results) {
      const std::vector<double>& own = result.measured.samples_s;
      samples.insert(samples.end(), own.begin(), own.end());
    }
    return !seen.emplace(file.run.started, std::move(samples)).second;
  };
  if (std::erase_if(files, is_copy) > 0)
    warnings.emplace_back("a file that repeats another's very samples is counted once");
}

Run merged_metadata(const std::vector<StoredTimes>& files, std::vector<std::string> warnings) {
  Run run = files.front().run;
  run.results.clear();
  for (const StoredTimes& file : files) {
    add_new(warnings, file.run.warnings);
    run.checked &= file.run.checked;
    run.complete &= file.run.complete;
    if (run.machine.roofs.empty()) run.machine.roofs = file.run.machine.roofs;
    if (file.run.machine.id != run.machine.id)
      add_new(warnings, {"its repeats come from different machines"});
    if (build_environment_of(file.run.source, file.run.workers) !=
        build_environment_of(run.source, run.workers))
      add_new(warnings, {"its repeats come from different builds"});
    if (!file.score) continue;
    for (const auto& [key, part] : file.score->parts) {
      if (!part.doubt.empty()) add_new(warnings, {"a score is not fit to quote, as " + part.doubt});
    }
  }
  run.warnings = std::move(warnings);
  return run;
}

std::optional<ScoreFigures> merged_score(const std::string& label,
                                         const std::vector<StoredTimes>& files) {
  std::optional<ScoreFigures> merged;
  std::map<std::string, std::vector<double>> logarithms;
  for (const StoredTimes& file : files) {
    if (file.score.has_value() != files.front().score.has_value())
      throw InputError(label + " has both scores and runs, which are no repeats of one another");
    if (!file.score) continue;
    if (!merged) merged = file.score;
    require_comparable(*merged, *file.score, label);
    for (const auto& [key, part] : file.score->parts) {
      std::string& doubt = merged->parts.try_emplace(key, part).first->second.doubt;
      if (doubt.empty()) doubt = part.doubt;
      logarithms[key].push_back(std::log(part.score));
    }
  }
  if (!merged) return std::nullopt;
  for (auto& [key, part] : merged->parts) {
    if (logarithms[key].size() < 2) continue;
    static_cast<Figure&>(part) = figure_of(logarithms[key], mean_shared_error);
    if (part.doubt.empty() && part.margin() > widest_quoted_margin)
      part.doubt = "its repeats disagree";
  }
  return merged;
}

/// Returns, for each variant and case, its result in each file, or null.
std::vector<std::vector<const Result*>> results_across(const std::vector<StoredTimes>& files) {
  Matcher matcher;
  std::vector<std::size_t> numbers;
  for (const StoredTimes& file : files) {
    for (const Result& result : file.run.results)
      numbers.push_back(matcher.add(result_key(result), result));
  }
  const std::vector<std::string> classes = matcher.classes();
  std::map<std::string, std::size_t> index_of;
  std::vector<std::vector<const Result*>> all;
  auto number = numbers.begin();
  for (std::size_t file = 0; file < files.size(); ++file) {
    for (const Result& result : files[file].run.results) {
      const auto [known, is_new] = index_of.emplace(classes[*number++], all.size());
      if (is_new) all.emplace_back(files.size());
      const Result*& held = all[known->second][file];
      if (held == nullptr || result.outcome.failed()) held = &result;
    }
  }
  return all;
}

/// A variant that failed in any repeat has no time.
const Result& representative_of(const std::vector<const Result*>& results) {
  const auto rank = [](const Result* result) {
    if (result == nullptr) return 0;
    return result->outcome.failed() ? 3 : 1 + static_cast<int>(result->outcome.ok());
  };
  return **std::max_element(results.begin(), results.end(),
                            [&](const Result* a, const Result* b) { return rank(a) < rank(b); });
}

void add_merged_result(const std::vector<const Result*>& results, LabelledRun& merged,
                       std::size_t repeats_in_a_file) {
  Result& result = merged.run.results.emplace_back(representative_of(results));
  std::vector<double>& repeats = merged.repeats.emplace_back();
  std::vector<double> times;
  std::vector<double> floors;
  for (const Result* each : results) {
    std::vector<double> own;
    if (each != nullptr && each->outcome.ok() && result.outcome.ok()) {
      own = merged.score ? batch_logarithms(*each) : std::vector{std::log(best_s(*each))};
      // Batches are the repeats of a lone score. They cannot show the drift between several.
      if (repeats_in_a_file == 1) own = {mean_of(own).centre};
      if (each->floor_s) floors.push_back(std::log(*each->floor_s));
    }
    times.insert(times.end(), own.begin(), own.end());
    own.resize(repeats_in_a_file, NAN);
    repeats.insert(repeats.end(), own.begin(), own.end());
  }
  merged.means.push_back(times.empty() ? Estimate() : mean_of(times));
  if (!times.empty()) result.measured.samples_s = {std::exp(merged.means.back().centre)};
  if (!floors.empty()) result.floor_s = std::exp(mean_of(floors).centre);
}

}  // namespace

LabelledRun merge_repeats(const std::string& label, std::vector<StoredTimes> files) {
  std::vector<std::string> warnings;
  drop_copies(files, warnings);
  LabelledRun merged{label, merged_metadata(files, warnings), static_cast<int>(files.size())};
  merged.score = merged_score(label, files);
  if (files.size() == 1 && !merged.score) {
    merged.run.results = std::move(files.front().run.results);
    return merged;
  }
  std::size_t repeats_in_a_file = 1;
  if (merged.score && !merged.score->parts.empty() && files.size() == 1)
    repeats_in_a_file = merged.score->parts.begin()->second.batches.size();
  for (const std::vector<const Result*>& results : results_across(files))
    add_merged_result(results, merged, repeats_in_a_file);
  moderate_errors(merged.means);
  for (Estimate& mean : merged.means) mean = with_shared_error(mean, case_shared_error);
  return merged;
}

}  // namespace pixbench
