#pragma once

namespace pixbench {

/// Has the next allocations follow one another from `offset` within a page.
///
/// Where a scratch buffer lies against cache lines and the images depends on all that the process
/// allocated before. That differs between two builds in the same way in every process, so no number
/// of fresh processes would average it out.
void settle_heap(int offset);

}  // namespace pixbench
