#pragma once

#include <cstdint>
#include <span>

#include "datasets/levels.h"

namespace pixbench {

/// One row of an endless picture of shaded discs that hide each other, under sensor-like noise.
/// As in a photograph there are edges at every scale, smooth areas between, and no two equal rows.
void draw_scene_row(std::uint64_t seed, std::int64_t y, std::int64_t plane, std::span<Level> row);

}  // namespace pixbench
