#pragma once

// A tile's median network as a program of steps for an interpreter, after Adams (2021). This serves
// radii that are not known at compile time. The program keeps its values in numbered slots.

#include <cstdint>
#include <functional>

#include "variants/median/networks/network.h"
#include "variants/median/networks/steps.h"
#include "variants/median/networks/tiling.h"

namespace pixbench::networks {

/// Above this radius a program no longer fits in the caches, and is slow to build.
inline constexpr int largest_program_radius = 64;

/// The interpreter fills this slot with the greatest value. No step writes to it.
inline constexpr int infinity_slot = 0;

struct Step {
  /// An index into `step_kinds`.
  int kind = 0;
  /// The slots to read. For `sort_pixels` these are pixels instead, numbered row by row over the
  /// area that the tile's windows cover.
  List inputs;
  /// The slots to write. They may overlap the inputs, so a step must read all its inputs first.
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

  /// Encodes the program for an interpreter. Each run of steps of one kind becomes the kind, the
  /// number of steps, and then each step's inputs and outputs. `pixel` and `slot` map those to the
  /// interpreter's offsets.
  [[nodiscard]] std::vector<std::uint32_t> encode(
      const std::function<std::uint32_t(int x, int y)>& pixel,
      const std::function<std::uint32_t(int)>& slot) const;
};

Program make_program(int radius, Tile tile);

/// The tile that suits a radius on a CPU.
Tile tile_for(int radius);

/// The tile for a GPU. It is smaller wherever that lets a warp's slots fit in shared memory.
Tile gpu_tile_for(int radius);

const Network& step_network(int kind);

}  // namespace pixbench::networks
