// Writes the OpenCL C for one stencil. The image's size is left to run time.
#pragma once

#include <optional>

#include "suites/stencil.h"

namespace pixbench::opencl {

/// Work items along x, y and z.
using GroupSize = std::array<std::int64_t, 3>;

struct GroupLimits {
  std::int64_t items = 1;
  GroupSize items_by_axis{1, 1, 1};
  /// The local memory available. It is unset for a kernel that uses no local memory.
  std::optional<std::int64_t> local_bytes;
};

/// Returns the size of a work-group's tile, including its ghost zone.
std::int64_t tile_bytes(const Stencil& stencil, const GroupSize& group);

/// Throws `Unavailable` if even one item's tile is too large for local memory.
GroupSize choose_group(const Stencil& stencil, const GroupLimits& limits);

/// The kernel is named `stencil`. Its work-groups are numbered along x only, so that no image
/// exceeds the limit of an axis. Its arguments are the input and the output, each followed by its
/// row and plane strides, and then the width, the height and the number of planes.
std::string stencil_source(const Stencil& stencil, const GroupSize& group, bool uses_local_tile);

}  // namespace pixbench::opencl
