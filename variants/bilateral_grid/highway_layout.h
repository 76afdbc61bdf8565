#pragma once

#include "suites/bilateral_grid.h"
#include "variants/highway_support.h"

namespace pixbench {

/// How a block's row of the grid lies in memory: cell after cell, bin after bin, value then weight.
struct GridLayout {
  /// Empty bins before each cell. With them the blur along z runs over a whole row without edges.
  static constexpr int gap_bins = 2;
  /// The blur reaches two cells each way, and the last pixels also read the next cell.
  static constexpr int extra_cells = 5;
  /// Cells are summed in groups of this many.
  static constexpr int cell_group = 16;

  GridLayout(const BilateralGridParams& params, std::int64_t block_width)
      : side(params.s_sigma),
        bins_per_unit(1.0F / static_cast<float>(params.r_sigma)),
        bins(static_cast<int>(bins_per_unit) + 2),
        cell_floats(std::int64_t{2} * (bins + gap_bins)),
        cells(round_up(ceil_div(block_width, side) + extra_cells, cell_group)) {
    for (std::int64_t x = 0; x < cells * side; ++x) {
      cell_starts.push_back(static_cast<std::int32_t>(x / side * cell_floats / 2));
      fractions.push_back(static_cast<float>(x % side) / static_cast<float>(side));
    }
  }

  /// Whether cells are made of 8x8 squares, and have no more bins than the widest vector has lanes.
  [[nodiscard]] bool suits_registers() const { return bins <= 16 && side % 8 == 0; }

  /// With room for the last vectors to overrun.
  [[nodiscard]] std::int64_t row_floats() const { return round_up(cells * cell_floats, 16) + 64; }

  int side;
  float bins_per_unit;
  int bins;
  std::int64_t cell_floats;
  std::int64_t cells;
  /// For each pixel of a row: its cell's first bin, and how far into the cell it lies.
  AlignedVector<std::int32_t> cell_starts;
  AlignedVector<float> fractions;
};

}  // namespace pixbench
