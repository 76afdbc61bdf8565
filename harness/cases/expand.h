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
  /// Planned, without repeats, and with each algorithm's together.
  std::vector<Case> cases;
  /// What was left out or converted, for the user to see.
  std::vector<std::string> notices;
};

/// The preset's cases for the algorithms of `variants`, with the selection's axes in place of the
/// preset's. Throws `InputError` if no selected algorithm accepts one of the values asked for.
Expansion expand_cases(const Catalog& catalog, const std::vector<VariantInfo>& variants,
                       const Selection& selection, Purpose purpose, const Planner& planner);

}  // namespace pixbench
