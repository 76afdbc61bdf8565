// Turns `--knob` and `--tuning` into the knob values of cases and variants.

#pragma once

#include <string>
#include <vector>

#include "harness/cases/case.h"
#include "harness/model/execution.h"
#include "harness/model/tuning.h"

namespace pixbench {

/// Returns null if no knob has that name.
const Knob* find_knob(const std::vector<Knob>& knobs, const std::string& name);

bool has_value(const Knob& knob, const std::string& value);

/// Returns every combination of the values that these NAME=VALUE texts give to each name. Throws
/// `InputError`, which names `flag`.
std::vector<KnobValues> parse_knob_sweep(const std::string& flag,
                                         const std::vector<std::string>& texts);

/// Returns `asked` as the variants spell it. Throws `InputError`, with the valid choices, for a
/// knob or a value that none of them has.
KnobValues declared_knob_values(const KnobValues& asked, const std::vector<VariantInfo>& variants);

/// Repeats each case for each combination, without the knobs that no variant of that case has.
/// Throws as `declared_knob_values` does.
std::vector<Case> sweep_knobs(const std::vector<Case>& cases,
                              const std::vector<VariantInfo>& variants,
                              const std::vector<KnobValues>& combinations);

/// Returns a decline if one of `knobs` lacks the value that is asked of it.
Outcome refuse_knob_values(const std::vector<Knob>& knobs, const KnobValues& asked);

/// Returns the case's values for the variant's knobs. Other knobs get those of the tuning that is
/// nearest to the case and the execution.
KnobValues knobs_for(const VariantInfo& variant, const Case& the_case, const Execution& execution,
                     const std::vector<Tuning>& tunings);

/// Returns the combination of that number, counted from 0 with the first knob changing fastest.
/// Numbers past the last combination wrap round.
KnobValues nth_combination(const std::vector<Knob>& knobs, std::size_t number);

}  // namespace pixbench
