#pragma once

#include <vector>

#include "harness/model/history.h"
#include "harness/model/store/digest.h"

namespace pixbench {

/// Makes the history's entries, and puts the digests in the same order. A commit comes after its
/// parents and after the bases of its gates. Dates decide only what those leave open.
void put_in_commit_order(std::vector<Digest>& digests, History& history);

}  // namespace pixbench
