#pragma once

namespace pixbench {

/// Makes the next allocations contiguous, starting at `offset` within a page.
///
/// A scratch buffer's alignment relative to cache lines and to the images depends on all earlier
/// allocations. Those differ systematically between two builds, so running more fresh processes
/// would not average the bias out.
void settle_heap(int offset);

}  // namespace pixbench
