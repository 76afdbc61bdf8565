#pragma once

#include <vector>

#include <pixbench/suite.h>

#include "harness/cases/selection.h"

namespace pixbench {

/// Throws `InputError`, with the nearest names, if none of `suites` has a parameter that is set.
void require_known_settings(const std::vector<const SuiteInfo*>& suites,
                            const Selection& selection);

/// Puts the selection's axes in place of the sweeps' own. Each sweep that is left names its types.
std::vector<Sweep> apply_overrides(const SuiteInfo& suite, std::vector<Sweep> sweeps,
                                   const Selection& selection);

/// Throws `InputError` past the limit for one algorithm.
void require_few_enough(double cases);

}  // namespace pixbench
