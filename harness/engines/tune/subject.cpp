#include "harness/engines/tune/subject.h"

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include <fmt/format.h>

#include "harness/engines/pipelines/recipes.h"

namespace pixbench::tune {
namespace {

/// Prefers a variant on the host, and a tuned one to a baseline, since the tuned one's algorithm
/// may be better.
VariantInfo pick_halide_variant(const std::string& filter,
                                const std::vector<VariantInfo>& variants) {
  if (variants.front().algorithm() != variants.back().algorithm())
    throw InputError(fmt::format("tune takes one algorithm, but {} matches {} and {}", filter,
                                 variants.front().algorithm(), variants.back().algorithm()));
  return *std::min_element(variants.begin(), variants.end(), [](const auto& a, const auto& b) {
    return std::tuple(!a.device.empty(), !a.unavailable.empty(), a.role) <
           std::tuple(!b.device.empty(), !b.unavailable.empty(), b.role);
  });
}

VariantInfo pick_variant_with_knobs(const std::string& filter, std::vector<VariantInfo> variants) {
  std::erase_if(variants, [](const VariantInfo& variant) { return variant.knobs.empty(); });
  if (variants.empty())
    throw InputError(filter +
                     " has no Halide variant in these workers and no variant with knobs, and tune "
                     "needs one or the other");
  if (variants.size() > 1)
    throw InputError(fmt::format("tune takes one variant with knobs, but {} matches {} and {}",
                                 filter, variants.front().name, variants.back().name));
  return variants.front();
}

/// Narrows the scope to one variant: a Halide variant if the filter matches any, and otherwise the
/// one with knobs.
Scope narrowed(Scope scope, Progress& progress) {
  if (scope.selection.filters.size() != 1)
    throw InputError(
        "tune takes one algorithm, one of its Halide variants, or one variant with knobs");
  const std::string filter = scope.selection.filters.front();
  const WorkerSet workers(scope.workers, "--worker", scope.timeout_s, scope.python, progress);
  const std::vector<VariantInfo> variants =
      select_variants(workers.catalog(), scope.selection, Purpose::checking);
  std::vector<VariantInfo> in_halide = variants;
  std::erase_if(in_halide,
                [&](const VariantInfo& variant) { return recipes_of(workers, variant).empty(); });
  const VariantInfo like = in_halide.empty() ? pick_variant_with_knobs(filter, variants)
                                             : pick_halide_variant(filter, in_halide);
  const std::vector<PixelType>& types =
      like.types.empty() ? workers.catalog().find_suite(like.algorithm())->types : like.types;
  scope.selection.filters = {like.name};
  if (scope.selection.types.empty() && types.size() > 1 && scope.selection.images.empty()) {
    scope.selection.types = {types.front()};
    progress.note(fmt::format("tuning for {}; --type picks another", type_name(types.front())));
  }
  return scope;
}

}  // namespace

Subject::Subject(const Scope& asked, Progress& progress)
    : scope(narrowed(asked, progress)),
      selected(scope, Purpose::timing, progress),
      like(selected.variants().front()) {
  if (selected.cases().size() != 1)
    throw InputError(
        fmt::format("tune takes one case, and these flags give {}", selected.cases().size()));
  the_case = selected.cases().front();
  config = configure_run(like, the_case, scope.selection, Purpose::timing);
  if (!config.outcome.ok())
    throw InputError(
        fmt::format("{} cannot run {}: {}", like.name, the_case.label(), config.outcome.reason));

  recipes = recipes_of(selected, like);
  if (tunes_knobs()) return;
  const Recipe* found = recipe_for(recipes, the_case, config.execution.isa);
  if (found == nullptr)
    throw InputError(
        fmt::format("{} is not compiled for the parameters of {}", like.name, the_case.label()));
  recipe = *found;
  if (!std::filesystem::exists(recipe.generator))
    throw InputError(
        fmt::format("tune needs the build in which the worker was made, but {} is not there",
                    recipe.generator));
}

std::string Subject::variant_name(const std::string& schedule) const {
  return tunes_knobs() ? like.name : offered_name(like.name, schedule);
}

void Subject::offer(
    const std::vector<std::pair<std::string, std::filesystem::path>>& modules) const {
  std::string lines;
  for (const auto& [schedule, module] : modules) lines += offer_text(like.name, schedule, module);
  setenv(offered_pipelines_variable, lines.c_str(), 1);
}

}  // namespace pixbench::tune
