#include "harness/measure/resolved_selection.h"

#include <algorithm>
#include <functional>

#include "datasets/photo.h"
#include "harness/cases/expand.h"
#include "harness/cases/names.h"
#include "harness/measure/left_out.h"
#include "harness/measure/tuning_notes.h"
#include "harness/protocol/client.h"

namespace pixbench {

Plan CasePlanner::plan(const WorkerSet& workers, const Case& the_case) {
  const std::shared_ptr<WorkerProgram>& program = workers.worker_of(the_case.algorithm).program;
  // A Python algorithm may have to run its reference to learn the shapes of its outputs.
  return plan_case(processes_.try_emplace(program.get(), program, default_timeout_s).first->second,
                   the_case);
}

std::vector<Case> plan_cases(const Catalog& catalog, const std::vector<VariantInfo>& variants,
                             const Selection& selection, Purpose purpose,
                             const std::function<const WorkerSet&(const std::string&)>& workers_of,
                             Progress& progress) {
  CasePlanner planner;
  Expansion expansion = expand_cases(
      catalog, variants, selection, purpose,
      [&](const Case& the_case) { return planner.plan(workers_of(the_case.algorithm), the_case); });
  for (const std::string& notice : expansion.notices) progress.note(notice);
  for (const std::string& note : ignored_tunings(selection.tunings, variants, expansion.cases))
    progress.note(note);
  const auto is_photo = [](const Case& the_case) { return the_case.dataset == "photo"; };
  // Load the photograph now, so that a missing file is not found after an hour of other cases.
  if (purpose != Purpose::listing &&
      std::any_of(expansion.cases.begin(), expansion.cases.end(), is_photo))
    photograph();
  return std::move(expansion.cases);
}

ResolvedSelection::ResolvedSelection(const Scope& scope, Purpose purpose, Progress& progress)
    : WorkerSet(scope.workers, "--worker", scope.timeout_s, scope.python, progress), scope_(scope) {
  const LeftOut missing = left_out();
  for (const std::string& text : explain_left_out(missing, scope.selection)) progress.note(text);
  // It is not an error to exclude a part that was not built, although the filter matches nothing.
  std::erase_if(scope_.selection.excluded, [&](const std::string& filter) {
    const auto matches = [&](const VariantInfo& each) { return matches_filter(filter, each.name); };
    const bool is_void =
        may_match_unbuilt_part(missing, catalog(), filter) &&
        std::none_of(catalog().variants.begin(), catalog().variants.end(), matches);
    if (is_void) progress.note("--exclude " + filter + " matches nothing that is built");
    return is_void;
  });
  variants_ = select_variants(catalog(), scope_.selection, purpose);
  cases_ = plan_cases(
      catalog(), variants_, scope_.selection, purpose,
      [this](const std::string&) -> const WorkerSet& { return *this; }, progress);
}

std::vector<const VariantInfo*> ResolvedSelection::variants_of(const std::string& algorithm) const {
  std::vector<const VariantInfo*> found;
  for (const VariantInfo& variant : variants_) {
    if (variant.algorithm() == algorithm) found.push_back(&variant);
  }
  return found;
}

}  // namespace pixbench
