#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/cases/case.h"
#include "harness/cases/selection.h"

namespace pixbench {

/// Asks a suite for a case's plan. Throws `InputError` if the suite refuses the case.
using Planner = std::function<Plan(const Case&)>;

struct Expansion {
  /// Each case has its plan and appears once. The cases of one algorithm are adjacent.
  std::vector<Case> cases;
  /// These tell the user what was left out or converted.
  std::vector<std::string> notices;
};

/// Returns the preset's cases for the algorithms of `variants`, with the selection's axes in place
/// of the preset's. Throws `InputError` if a requested value suits no selected algorithm.
Expansion expand_cases(const Catalog& catalog, const std::vector<VariantInfo>& variants,
                       const Selection& selection, Purpose purpose, const Planner& planner);

}  // namespace pixbench
