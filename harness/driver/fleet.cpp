#include "harness/driver/fleet.h"

#include <algorithm>

#include <fmt/format.h>

#include "datasets/photo.h"
#include "harness/cases/expand.h"
#include "harness/driver/console.h"
#include "harness/protocol/steps.h"

namespace pixbench {
namespace {

/// A filter for a backend that was left out of the build deserves more than "unknown".
void explain_left_out(const Selection& selection,
                      const std::map<std::string, std::string>& left_out) {
  for (const auto& filters : {selection.filters, selection.required}) {
    for (const std::string& filter : filters) {
      for (const auto& [backend, reason] : left_out) {
        if (("/" + filter + "/").find("/" + backend + "/") != std::string::npos) {
          print_note(fmt::format("{} was left out of this build: {}", backend, reason));
        }
      }
    }
  }
}

}  // namespace

std::vector<Case> plan_cases(const Catalog& catalog, const std::vector<VariantInfo>& variants,
                             const Selection& selection, Purpose purpose,
                             const std::function<const Roster&(const std::string&)>& roster_of) {
  std::map<std::string, WorkerProcess> planners;
  Expansion expansion =
      expand_cases(catalog, variants, selection, purpose, [&](const Case& the_case) {
        const std::string& path = roster_of(the_case.algorithm).worker_of(the_case.algorithm).path;
        return plan_case(planners.try_emplace(path, path, 0).first->second, the_case);
      });
  for (const std::string& notice : expansion.notices) print_note(notice);
  const auto is_photo = [](const Case& the_case) { return the_case.dataset == "photo"; };
  // A missing photograph is better found now than after an hour of other cases.
  if (purpose != Purpose::listing &&
      std::any_of(expansion.cases.begin(), expansion.cases.end(), is_photo))
    photograph();
  return std::move(expansion.cases);
}

Fleet::Fleet(const Scope& scope, Purpose purpose)
    : Roster(scope.workers, "--worker", scope.timeout_s) {
  explain_left_out(scope.selection, left_out());
  variants_ = select_variants(catalog(), scope.selection, purpose);
  cases_ = plan_cases(catalog(), variants_, scope.selection, purpose,
                      [this](const std::string&) -> const Roster& { return *this; });
}

std::vector<const VariantInfo*> Fleet::variants_of(const std::string& algorithm) const {
  std::vector<const VariantInfo*> found;
  for (const VariantInfo& variant : variants_) {
    if (variant.algorithm() == algorithm) found.push_back(&variant);
  }
  return found;
}

}  // namespace pixbench
