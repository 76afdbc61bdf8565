#pragma once

#include <cstdint>

#include <fmt/format.h>

#include <pixbench/error.h>
#include <pixbench/view.h>

namespace pixbench {

inline constexpr std::int64_t longest_side = std::int64_t{1} << 24;
inline constexpr std::int64_t largest_plane = (std::int64_t{1} << 32) - 1;
inline constexpr std::int64_t most_planes = std::int64_t{1} << 16;

inline void require_within_limits(const Shape& shape) {
  if (shape.width < 1 || shape.height < 1 || shape.width > longest_side ||
      shape.height > longest_side) {
    throw InputError(fmt::format("a side must be from 1 to {} pixels", longest_side));
  }
  if (shape.width * shape.height > largest_plane) {
    throw InputError(fmt::format("a plane may have at most {} pixels", largest_plane));
  }
  if (shape.planes < 1 || shape.planes > most_planes) {
    throw InputError(fmt::format("an image must have from 1 to {} planes", most_planes));
  }
}

}  // namespace pixbench
