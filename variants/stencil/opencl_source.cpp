#include "variants/stencil/opencl_source.h"

#include <fmt/format.h>

#include <pixbench/error.h>

#include "variants/stencil/terms.h"

namespace pixbench::opencl {
namespace {

constexpr const char* opening = R"(
#define INPUT(x, y, z) \
  input[clamp(z, 0, planes - 1) * input_plane + clamp(y, 0, height - 1) * input_row + clamp(x, 0, width - 1)]

__kernel __attribute__((reqd_work_group_size(GROUP_X, GROUP_Y, GROUP_Z)))
void stencil(__global const float* restrict input, long input_row, long input_plane,
             __global float* restrict output, long output_row, long output_plane,
             int width, int height, int planes) {
  const uint across = (width + GROUP_X - 1) / GROUP_X, down = (height + GROUP_Y - 1) / GROUP_Y;
  const uint group = get_group_id(0);
  const int left = group % across * GROUP_X, top = group / across % down * GROUP_Y;
  const int front = group / across / down * GROUP_Z;
  const int i = get_local_id(0), j = get_local_id(1), k = get_local_id(2);
  const int x = left + i, y = top + j, z = front + k;
)";

constexpr const char* tile_loading = R"(
  // Items outside the image load their share too, and all must reach the barrier.
  __local float tile[GROUP_Z + 2 * DEPTH_Z][GROUP_Y + 2 * DEPTH_Y][GROUP_X + 2 * DEPTH_X];
  for (int c = k; c < GROUP_Z + 2 * DEPTH_Z; c += GROUP_Z)
    for (int b = j; b < GROUP_Y + 2 * DEPTH_Y; b += GROUP_Y)
      for (int a = i; a < GROUP_X + 2 * DEPTH_X; a += GROUP_X)
        tile[c][b][a] = INPUT(left + a - DEPTH_X, top + b - DEPTH_Y, front + c - DEPTH_Z);
  barrier(CLK_LOCAL_MEM_FENCE);
#define AT(dx, dy, dz) tile[k + DEPTH_Z + (dz)][j + DEPTH_Y + (dy)][i + DEPTH_X + (dx)]
)";

constexpr const char* direct_reading = R"(
#define AT(dx, dy, dz) INPUT(x + (dx), y + (dy), z + (dz))
)";

std::int64_t items_in(const GroupSize& group) { return group[0] * group[1] * group[2]; }

}  // namespace

std::int64_t tile_bytes(const Stencil& stencil, const GroupSize& group) {
  std::int64_t bytes = sizeof(float);
  for (int axis = 0; axis < 3; ++axis) bytes *= group[axis] + std::int64_t{2} * stencil.depth[axis];
  return bytes;
}

GroupSize choose_group(const Stencil& stencil, const GroupLimits& limits) {
  const auto fits = [&](const GroupSize& group) {
    return tile_bytes(stencil, group) <= limits.local_bytes.value_or(INT64_MAX);
  };
  GroupSize group{1, 1, 1};
  if (!fits(group)) {
    throw Unavailable(
        fmt::format("the smallest tile with its ghost zone needs {} bytes of local memory, and the "
                    "device has {}; opencl/global needs none",
                    tile_bytes(stencil, group), *limits.local_bytes));
  }
  // First grow x until it covers a whole memory transaction. Then keep doubling the axis that adds
  // the fewest bytes, which minimises the ghost zone's share of the tile.
  constexpr std::int64_t transaction_items = 32;
  constexpr std::int64_t enough_items = 512;
  while (2 * items_in(group) <= std::min(limits.items, enough_items)) {
    std::optional<GroupSize> best;
    for (int axis = 0; axis < 3; ++axis) {
      GroupSize larger = group;
      if ((larger[axis] *= 2) > limits.items_by_axis[axis] || !fits(larger)) continue;
      // A 2D stencil is usually run on a single plane, so its groups do not grow along z.
      if (axis == 2 && stencil.depth[2] == 0) continue;
      if (!best || tile_bytes(stencil, larger) < tile_bytes(stencil, *best)) best = larger;
      if (axis == 0 && group[0] < transaction_items) break;
    }
    if (!best) break;
    group = *best;
  }
  return group;
}

std::string stencil_source(const Stencil& stencil, const GroupSize& group, bool uses_local_tile) {
  std::string source;
  for (int axis = 0; axis < 3; ++axis)
    source += fmt::format("#define GROUP_{0} {1}\n#define DEPTH_{0} {2}\n", "XYZ"[axis],
                          group[axis], stencil.depth[axis]);
  source += opening;
  source += uses_local_tile ? tile_loading : direct_reading;
  source += "\n  if (x >= width || y >= height || z >= planes) return;\n  float total = 0, sum;\n";
  for (const auto& [weight, taps] : taps_by_weight(stencil)) {
    for (const Stencil::Tap& tap : taps)
      source += fmt::format("  sum {} AT({}, {}, {});\n", &tap == taps.data() ? "=" : "+=", tap.x,
                            tap.y, tap.z);
    source += fmt::format("  total += {:.8e}f * sum;\n", weight);
  }
  return source + "  output[z * output_plane + y * output_row + x] = total;\n}\n";
}

}  // namespace pixbench::opencl
