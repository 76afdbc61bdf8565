#include "harness/tune/subject.h"

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>

#include "harness/cases/names.h"
#include "harness/driver/console.h"
#include "reports/param_text.h"

namespace pixbench::tune {
namespace {

const std::vector<Recipe>& recipes_of(const Roster& roster, const VariantInfo& variant) {
  static const std::vector<Recipe> none;
  const auto& all = roster.worker_of(variant.name).description.recipes;
  const auto found = all.find(variant.name);
  return found == all.end() ? none : found->second;
}

/// One on the host if there is one, and a tuned one before a baseline: its algorithm may be better.
Scope narrowed(Scope scope) {
  if (scope.selection.filters.size() != 1)
    throw InputError("tune takes one algorithm, or one of its Halide variants");
  const std::string filter = scope.selection.filters.front();
  const Roster roster(scope.workers, "--worker", scope.timeout_s);
  std::vector<VariantInfo> variants =
      select_variants(roster.catalog(), scope.selection, Purpose::checking);
  std::erase_if(variants,
                [&](const VariantInfo& variant) { return recipes_of(roster, variant).empty(); });
  if (variants.empty())
    throw InputError(
        filter + " has no Halide variant in these workers, and tune needs one for its algorithm");
  if (variants.front().algorithm() != variants.back().algorithm())
    throw InputError(fmt::format("tune takes one algorithm, but {} matches {} and {}", filter,
                                 variants.front().algorithm(), variants.back().algorithm()));
  const VariantInfo& like =
      *std::min_element(variants.begin(), variants.end(), [](const auto& a, const auto& b) {
        return std::tuple(!a.device.empty(), !a.unavailable.empty(), a.role) <
               std::tuple(!b.device.empty(), !b.unavailable.empty(), b.role);
      });
  scope.selection.filters = {like.name};
  if (scope.selection.types.empty() && like.types.size() > 1 && scope.selection.images.empty()) {
    scope.selection.types = {like.types.front()};
    print_note(fmt::format("tuning for {}; --type picks another", type_name(like.types.front())));
  }
  return scope;
}

}  // namespace

Subject::Subject(const Scope& asked)
    : scope(narrowed(asked)), fleet(scope, Purpose::timing), like(fleet.variants().front()) {
  if (fleet.cases().size() != 1)
    throw InputError(
        fmt::format("tune takes one case, and these flags give {}", fleet.cases().size()));
  the_case = fleet.cases().front();
  entry = enter(like, the_case, Purpose::timing);
  if (!entry.outcome.ok())
    throw InputError(
        fmt::format("{} cannot run {}: {}", like.name, the_case.label(), entry.outcome.reason));

  recipes = recipes_of(fleet, like);
  const auto found = std::find_if(recipes.begin(), recipes.end(), [&](const Recipe& each) {
    return each.type == the_case.shape.type && each.isa == entry.isa &&
           std::all_of(each.fixed.begin(), each.fixed.end(), [&](const auto& fixed) {
             const auto asked_for = the_case.params.find(fixed.first);
             return asked_for != the_case.params.end() &&
                    param_text(asked_for->second) == param_text(fixed.second);
           });
  });
  if (found == recipes.end())
    throw InputError(
        fmt::format("{} is not compiled for the parameters of {}", like.name, the_case.label()));
  recipe = *found;
  if (!std::filesystem::exists(recipe.generator))
    throw InputError(
        fmt::format("tune needs the build in which the worker was made, but {} is not there",
                    recipe.generator));
}

std::string Subject::variant_name(const std::string& schedule) const {
  return like.name.substr(0, like.name.rfind('/') + 1) + schedule;
}

void Subject::offer(
    const std::vector<std::pair<std::string, std::filesystem::path>>& modules) const {
  std::string lines;
  for (const auto& [schedule, module] : modules)
    lines += fmt::format("{}\n{}\n{}\n", like.name, schedule,
                         std::filesystem::absolute(module).string());
  setenv(offered_pipelines_variable, lines.c_str(), 1);
}

}  // namespace pixbench::tune
