// Relates the parts that a build lacks to filters and variants.

#pragma once

#include <string>
#include <vector>

#include "harness/cases/selection.h"
#include "harness/model/build.h"

namespace pixbench {

/// Returns true if the build has only some parts, and the filter may be meant for one of the
/// others.
bool may_match_unbuilt_part(const LeftOut& left_out, const Catalog& catalog,
                            const std::string& filter);

/// Returns a note for each missing part that a filter, `--require` or `--isa` asks for.
std::vector<std::string> explain_left_out(const LeftOut& left_out, const Selection& selection);

/// Returns the entry that explains why a build lacks a variant of another build, or null.
const LeftOut::value_type* why_left_out(const LeftOut& left_out, const VariantInfo& variant);

}  // namespace pixbench
