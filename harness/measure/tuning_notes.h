#pragma once

#include <string>
#include <vector>

#include "harness/cases/case.h"
#include "harness/model/run.h"
#include "harness/model/tuning.h"

namespace pixbench {

/// Returns a note for each tuning, and each knob in one, that no selected variant and case takes.
std::vector<std::string> ignored_tunings(const std::vector<Tuning>& tunings,
                                         const std::vector<VariantInfo>& variants,
                                         const std::vector<Case>& cases);

/// Returns the name by which a tuning file knows the kind of machine that runs this variant.
std::string processor_of(const VariantInfo& variant, int device, const Machine& machine);

/// Returns a warning for each tuning of these variants that was made on another kind of machine.
std::vector<std::string> foreign_tunings(const std::vector<Tuning>& tunings,
                                         const std::vector<VariantInfo>& variants,
                                         const Machine& machine);

}  // namespace pixbench
