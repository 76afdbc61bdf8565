#pragma once

#include <vector>

#include <pixbench/suite.h>

#include "harness/cases/selection.h"

namespace pixbench {

/// Throws `InputError`, with the nearest names, if `--set` names a parameter that no suite has.
void require_known_settings(const std::vector<const SuiteInfo*>& suites,
                            const Selection& selection);

/// Replaces the sweeps' axes with those that the selection sets. Every returned sweep lists its
/// pixel types explicitly.
std::vector<Sweep> apply_overrides(const SuiteInfo& suite, std::vector<Sweep> sweeps,
                                   const Selection& selection);

/// Throws `InputError` if `cases` exceeds the limit for one algorithm.
void require_few_enough(double cases);

}  // namespace pixbench
