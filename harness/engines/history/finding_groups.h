#pragma once

#include <vector>

#include "harness/model/history.h"

namespace pixbench {

/// Groups the findings of one kind and state that may share a commit, in the order of `History`.
std::vector<FindingGroup> group_findings(std::vector<SeriesFinding> findings,
                                         const History& history);

}  // namespace pixbench
