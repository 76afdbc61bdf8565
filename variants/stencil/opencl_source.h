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
  /// Nothing for a kernel that uses none.
  std::optional<std::int64_t> local_bytes;
};

/// Of a group's tile and its ghost zone.
std::int64_t tile_bytes(const Stencil& stencil, const GroupSize& group);

/// Throws `Unavailable` if even one item's tile is too large for local memory.
GroupSize choose_group(const Stencil& stencil, const GroupLimits& limits);

/// The kernel is named `stencil`. Its groups are numbered along x alone, so that no image is too
/// large for an axis. Its arguments: the input and the output, each with its row and plane stride,
/// and then the width, the height and the planes.
std::string stencil_source(const Stencil& stencil, const GroupSize& group, bool uses_local_tile);

}  // namespace pixbench::opencl
