// Makes a store's acknowledgements and renames, and applies the former. Failures are `InputError`s.

#pragma once

#include <string>
#include <vector>

#include "harness/model/history.h"
#include "harness/model/store/annotations.h"

namespace pixbench {

void apply_acknowledgements(const Annotations& annotations, const History& history,
                            std::vector<SeriesFinding>& findings);

/// Returns the acknowledgement of the standing findings in the group `id`.
Acknowledgement acknowledgement_of(const std::string& id, const std::string& reason,
                                   const History& history);

/// Throws unless both variants have series, which can be those of one variant.
void require_joinable(const Rename& rename, const History& history);

}  // namespace pixbench
