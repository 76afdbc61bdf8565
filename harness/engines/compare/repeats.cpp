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

// With fewer scores than this, their batches show the error better than the scores themselves.
constexpr std::size_t scores_that_are_repeats = 3;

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

/// Returns the logarithms that a file adds to the repeats: its batches', or else their mean.
std::vector<double> as_repeats(std::vector<double> batches, bool keeps_batches) {
  return keeps_batches ? std::move(batches) : std::vector{mean_of(batches).centre};
}

std::optional<ScoreFigures> merged_score(const std::string& label,
                                         const std::vector<StoredTimes>& files) {
  const ScoreFigures* first = nullptr;
  std::map<std::string, std::vector<double>> repeats;
  std::size_t scores = 0;
  for (const StoredTimes& file : files) {
    if (!file.score) continue;
    ++scores;
    if (first == nullptr) first = &*file.score;
    require_comparable(*first, *file.score, label);
    for (const auto& [key, part] : file.score->parts) {
      std::vector<double> batches = part.batches;
      for (double& batch : batches) batch = std::log(batch);
      for (const double each : as_repeats(batches, files.size() < scores_that_are_repeats))
        repeats[key].push_back(each);
    }
  }
  if (first == nullptr) return std::nullopt;
  if (scores < files.size())
    throw InputError(label + " has both scores and runs, which are no repeats of one another");
  ScoreFigures merged = *first;
  for (auto& [key, part] : merged.parts) {
    if (files.size() > 1 && repeats[key].size() > 1)
      static_cast<Figure&>(part) = figure_of(repeats[key], mean_shared_error);
    for (const StoredTimes& file : files) {
      if (part.doubt.empty() && file.score && file.score->parts.contains(key))
        part.doubt = file.score->parts.at(key).doubt;
    }
  }
  return merged;
}

/// Returns, for each variant and case, its result in each file, or null.
std::vector<std::vector<const Result*>> results_across(const std::vector<StoredTimes>& files) {
  Matcher matcher;
  std::vector<std::size_t> numbers;
  for (const StoredTimes& file : files) {
    for (const Result& result : file.run.results)
      numbers.push_back(
          matcher.add(result.variant + "\n" + pixels_key(result) + execution_key(result), result));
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
      own = merged.score ? as_repeats(batch_logarithms(*each), repeats_in_a_file > 1)
                         : std::vector{std::log(best_s(*each))};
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
  if (merged.score && !merged.score->parts.empty() && files.size() < scores_that_are_repeats)
    repeats_in_a_file = merged.score->parts.begin()->second.batches.size();
  for (const std::vector<const Result*>& results : results_across(files))
    add_merged_result(results, merged, repeats_in_a_file);
  moderate_errors(merged.means);
  for (Estimate& mean : merged.means) mean = with_shared_error(mean, case_shared_error);
  return merged;
}

}  // namespace pixbench
