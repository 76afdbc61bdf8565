#pragma once

// A tile's network as a list of steps, after Adams (2021), for radii that are not known at compile
// time. Its values live in numbered slots.

#include <cstdint>
#include <functional>

#include "variants/median/networks/network.h"
#include "variants/median/networks/steps.h"
#include "variants/median/networks/tiling.h"

namespace pixbench::networks {

/// Past it a program no longer fits the caches, and takes long to build.
inline constexpr int largest_program_radius = 64;

/// The interpreter fills it with the greatest value. No step writes it.
inline constexpr int infinity_slot = 0;

struct Step {
  /// Its place in `step_kinds`.
  int kind = 0;
  /// Slots, or for a sort the pixels, numbered row by row over what the tile's windows cover.
  List inputs;
  /// They may be the inputs' slots, so a step reads all before it writes.
  List outputs;
};

struct Program {
  Tile tile;
  int covered_width = 0;
  std::vector<Step> steps;
  int slots = 0;
  /// The slots that hold the tile's outputs in the end, row by row.
  List medians;

  [[nodiscard]] double operations_per_pixel() const;

  /// As an interpreter reads it: for each run of steps of one kind, that kind, their number, and
  /// then each one's inputs and outputs, as these functions place them.
  [[nodiscard]] std::vector<std::uint32_t> encode(
      const std::function<std::uint32_t(int x, int y)>& pixel,
      const std::function<std::uint32_t(int)>& slot) const;
};

Program make_program(int radius, Tile tile);

/// The tile that suits a radius on a CPU.
Tile tile_for(int radius);

const Network& step_network(int kind);

}  // namespace pixbench::networks
