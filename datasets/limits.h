#pragma once

#include <cstdint>

#include <fmt/format.h>

#include <pixbench/error.h>
#include <pixbench/view.h>

namespace pixbench {

inline constexpr std::int64_t longest_side = std::int64_t{1} << 24;
inline constexpr std::int64_t largest_plane = (std::int64_t{1} << 32) - 1;
inline constexpr std::int64_t most_planes = std::int64_t{1} << 16;

inline constexpr std::int64_t largest_pad = std::int64_t{1} << 32;
inline constexpr std::int64_t largest_offset = std::int64_t{1} << 20;

/// With more outliers than this, a check would prove little.
inline constexpr double largest_outlier_share = 0.2;

inline constexpr int most_ranks = 1 << 14;
/// This limit keeps a shape's size in bytes within 64 bits.
inline constexpr std::int64_t most_pixels = std::int64_t{1} << 56;

/// Throws `InputError` if the shape is too large or empty. The rows are divided among `ranks`
/// processes.
inline void require_within_limits(const Shape& shape, int ranks = 1) {
  if (shape.width < 1 || shape.height < 1 || shape.width > longest_side ||
      shape.height > longest_side) {
    throw InputError(fmt::format("a side must be from 1 to {} pixels", longest_side));
  }
  if (shape.width * ((shape.height + ranks - 1) / ranks) > largest_plane) {
    throw InputError(
        fmt::format("a plane may have at most {} pixels in one process", largest_plane));
  }
  if (shape.planes < 1 || shape.planes > most_planes) {
    throw InputError(fmt::format("an image must have from 1 to {} planes", most_planes));
  }
  if (shape.width * shape.height > most_pixels / shape.planes)
    throw InputError("an image may have at most 2^56 pixels");
}

/// Checks the size limits, and that `room_bytes` holds the two copies of the pixels that decoding
/// needs.
inline void require_room_to_decode(const Shape& shape, std::int64_t room_bytes) {
  require_within_limits(shape);
  if (2 * shape.bytes() <= room_bytes) return;
  throw InputError(fmt::format("decoding it needs {} MB of memory, and {} MB are available",
                               2 * shape.bytes() / 1'000'000, room_bytes / 1'000'000));
}

}  // namespace pixbench
