#pragma once

#include <vector>

#include "harness/model/gate.h"

namespace pixbench {

/// Merges the shards of one gate. Throws `InputError` if they belong to different gates.
Gate merge_shards(const std::vector<Gate>& shards);

}  // namespace pixbench
