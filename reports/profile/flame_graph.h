#pragma once

#include <vector>

#include "harness/model/profile.h"
#include "reports/page.h"

namespace pixbench {

/// Returns the data for the template `flame_graph.html`. A differential graph draws the candidate,
/// and colours each frame by how much its own time changed.
PageObject flame_graph(const std::vector<CallNode>& tree, bool is_differential);

/// Returns each node's time without its callees, from the member `time`.
std::vector<double> own_times(const std::vector<CallNode>& tree, double CallNode::*time);

}  // namespace pixbench
