#pragma once

// What a run and a gate both record before anything is measured.

#include <map>
#include <string>
#include <vector>

#include "harness/driver/roster.h"
#include "harness/protocol/steps.h"

namespace pixbench {

/// Prints the warning too.
void warn(Run& run, const std::string& text);

void warn_if_throttled(Run& run);

/// The builds of the workers that hold any of these variants.
std::map<std::string, Build> builds_of(const Roster& roster,
                                       const std::vector<VariantInfo>& variants);

Source source_of(const Roster& roster, const std::vector<VariantInfo>& variants);

/// `typed` is the command line.
Run begin_run(const Roster& roster, const std::vector<VariantInfo>& variants,
              const std::vector<Case>& cases, const Selection& selection,
              const std::vector<std::string>& typed);

/// Says which variant runs on which case, and how. It has no outcome and no `input_hash` yet.
Result blank_result(const Roster& roster, const Selection& selection, const VariantInfo& variant,
                    const Case& the_case, const Entry& entry);

}  // namespace pixbench
