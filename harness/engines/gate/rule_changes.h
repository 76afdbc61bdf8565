// Says, in sentences, how a candidate has changed the rules by which it is judged.

#pragma once

#include <string>
#include <vector>

#include "harness/cases/case.h"
#include "harness/check/workload.h"

namespace pixbench {

using Sentences = std::vector<std::string>;

/// Additions, such as a new pixel type or a wider range, change no rule.
Sentences suite_changes(const SuiteInfo& older, const SuiteInfo& newer);

Sentences variant_changes(const VariantInfo& older, const VariantInfo& newer);

/// `added` has the variants that only the candidate has, among which may be the same one renamed.
std::string variant_removal(const VariantInfo& removed, const std::vector<std::string>& added);

/// Returns true if the plans have buffers of the same shapes.
bool have_same_buffers(const Plan& older, const Plan& newer);

/// Returns true if both plans accept exactly the same outputs from the same reference.
bool check_alike(const Plan& older, const Plan& newer);

bool is_wider(const Tolerance& newer, const Tolerance& older);

/// A narrower tolerance changes no rule.
Sentences plan_changes(const Plan& older, const Case& newer);

/// Compares what the two references gave for one case. Any difference counts, since a reference
/// could otherwise move by one tolerance in every commit.
Sentences reference_changes(const Workload& older, const Workload& newer, const Case& the_case);

}  // namespace pixbench
