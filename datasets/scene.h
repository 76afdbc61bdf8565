#pragma once

#include <cstdint>
#include <span>

#include "datasets/levels.h"

namespace pixbench {

/// Draws one row of an unbounded picture of overlapping shaded discs, with sensor-like noise. Like
/// a photograph, it has edges at every scale, smooth areas between them, and no two equal rows.
void draw_scene_row(std::uint64_t seed, std::int64_t y, std::int64_t plane, std::span<Level> row);

}  // namespace pixbench
