#include "harness/profile/profile_comparison.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include <fmt/format.h>

#include "harness/stats/paired.h"

namespace pixbench {
namespace {

// This bounds the probability of naming any function that did not grow.
constexpr double false_naming_chance = 0.02;
// A function is named only if it holds this share of the slowdown, and all named ones together the
// second share. A small change that happens to be certain would otherwise pass for the cause.
constexpr double least_share_of_slowdown = 0.08;
constexpr double least_share_explained = 0.35;
constexpr double least_share_drawn = 0.003;
constexpr std::size_t most_functions_named = 10;

/// Each function's seconds a call, on each side, in each pair.
using FunctionSeries = std::map<std::string, std::array<std::vector<double>, 2>>;

FunctionSeries series_of(const std::vector<ProfiledPair>& pairs, const Naming& naming) {
  FunctionSeries series;
  for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
    for (const std::size_t side : {0, 1}) {
      for (const auto& [name, seconds] : seconds_by_function(pairs[pair][side], naming)) {
        for (std::vector<double>& times : series[name]) times.resize(pairs.size());
        series[name][side][pair] = seconds;
      }
    }
  }
  return series;
}

double typical(const std::vector<double>& values) {
  return values.size() < 2 ? values.front() : trimmed_mean(values).centre;
}

/// The growth is estimated from each pair's difference, in which the machine's drift cancels.
FunctionChange change_of(const std::string& name, const std::array<std::vector<double>, 2>& times,
                         double tail) {
  std::vector<double> differences(times[0].size());
  std::transform(times[1].begin(), times[1].end(), times[0].begin(), differences.begin(),
                 std::minus());
  const Estimate growth = trimmed_mean(differences);
  const double margin = growth.margin(tail);
  const double base_s = std::max(typical(times[0]), -growth.centre);
  return {name, base_s, base_s + growth.centre, {growth.centre - margin, growth.centre + margin}};
}

void add_details(FunctionChange& change, const ProfiledPair& sides, const Naming& naming) {
  std::map<std::string, double> callee_growth_s;
  std::map<std::string, double> line_s;
  for (const std::size_t side : {0, 1}) {
    for (const auto& [stack, seconds] : sides[side].seconds) {
      const std::size_t charged = charged_frame(stack);
      if (naming.function_of(*stack[charged]) != change.name) continue;
      const double per_call_s = seconds / sides[side].calls;
      if (charged + 1 < stack.size())
        callee_growth_s[stack[charged + 1]->symbol->name] += side == 1 ? per_call_s : -per_call_s;
      if (const SourcePlace& source = stack[charged]->source; side == 1 && !source.file.empty())
        line_s[fmt::format("{}:{}", std::filesystem::path(source.file).filename().string(),
                           source.line)] += per_call_s;
    }
  }
  if (const auto [callee, growth_s] = greatest_of(callee_growth_s);
      change.growth_s() > 0 && growth_s > change.growth_s() / 2)
    change.within = callee;
  change.line = greatest_of(line_s).first;
  change.same_instructions = is_unchanged(sides, naming, change.name);
}

void find_changes(const FunctionSeries& series, double slowdown_s, Explanation& explanation) {
  const double least_s = least_share_of_slowdown * slowdown_s;
  const auto could_be_named = [&](const FunctionSeries::value_type& entry) {
    return std::max(typical(entry.second[0]), typical(entry.second[1])) >= least_s;
  };
  const auto tested = std::count_if(series.begin(), series.end(), could_be_named);
  const double tail =
      false_naming_chance / static_cast<double>(std::max<std::ptrdiff_t>(tested, 1));
  explanation.confidence = 1 - 2 * tail;
  double explained_s = 0;
  for (const auto& entry : series) {
    if (!could_be_named(entry)) continue;
    const FunctionChange change = change_of(entry.first, entry.second, tail);
    if (change.growth_interval_s[0] > 0 && change.growth_s() >= least_s) {
      explanation.functions.push_back(change);
      explained_s += change.growth_s();
    } else if (change.growth_interval_s[1] < 0 && change.growth_s() <= -least_s) {
      explanation.shrunk.push_back(change);
    }
  }
  for (auto* changes : {&explanation.functions, &explanation.shrunk}) {
    std::sort(changes->begin(), changes->end(), [](const auto& a, const auto& b) {
      return std::abs(a.growth_s()) > std::abs(b.growth_s());
    });
    changes->resize(explained_s < least_share_explained * slowdown_s
                        ? 0
                        : std::min(changes->size(), most_functions_named));
  }
}

/// Returns how much a call's time grew in the program's own code, and not in libraries or waiting.
double own_code_growth_s(const std::vector<ProfiledPair>& pairs) {
  const auto own_code_s = [](const TimedStacks& stacks) {
    double sum_s = 0;
    for (const auto& [stack, seconds] : stacks.seconds)
      sum_s += stack.back()->symbol->is_runtime ? 0 : seconds;
    return sum_s / stacks.calls;
  };
  std::vector<double> growths_s;
  growths_s.reserve(pairs.size());
  for (const auto& [older, newer] : pairs)
    growths_s.push_back(own_code_s(newer) - own_code_s(older));
  return typical(growths_s);
}

}  // namespace

ProfiledPair pooled(const std::vector<ProfiledPair>& pairs) {
  ProfiledPair sides;
  for (const ProfiledPair& pair : pairs) {
    for (const std::size_t side : {0, 1}) sides[side].add(pair[side]);
  }
  return sides;
}

Explanation compare_profiles(const std::vector<ProfiledPair>& pairs, double ratio) {
  const ProfiledPair sides = pooled(pairs);
  const Naming naming = common_naming(sides);
  std::vector<double> base_s;
  std::vector<double> ratios;
  for (const auto& [older, newer] : pairs) {
    base_s.push_back(older.wall_s / older.calls);
    ratios.push_back(newer.wall_s / newer.calls / base_s.back());
  }
  Explanation explanation{.pairs = static_cast<int>(pairs.size()),
                          .base_s = typical(base_s),
                          .candidate_s = typical(base_s) * typical(ratios),
                          .call_tree = call_tree(sides[1], &sides[0], naming, least_share_drawn)};
  if (pairs.size() >= fewest_profiled_pairs) {
    const double slowdown_s = (ratio - 1) * explanation.base_s;
    find_changes(series_of(pairs, naming), slowdown_s, explanation);
    if (own_code_growth_s(pairs) > slowdown_s / 2)
      explanation.layout = moved_hot_code(sides, naming, ratio);
  }
  for (auto* changes : {&explanation.functions, &explanation.shrunk}) {
    for (FunctionChange& change : *changes) add_details(change, sides, naming);
  }
  explanation.notes = missing_symbol_notes(sides[1]);
  if (explanation.notes.empty()) explanation.notes = missing_symbol_notes(sides[0]);
  return explanation;
}

bool is_settled(const Explanation& explanation) {
  if (explanation.functions.empty()) return false;
  const FunctionChange& first = explanation.functions.front();
  // No other function can have grown more if this one surely holds over half of all the growth.
  double growth_s = explanation.candidate_s - explanation.base_s;
  for (const FunctionChange& change : explanation.shrunk) growth_s -= change.growth_s();
  return first.growth_interval_s[0] > std::max(growth_s, first.growth_s()) / 2;
}

}  // namespace pixbench
