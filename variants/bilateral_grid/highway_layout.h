#pragma once

#include "suites/bilateral_grid.h"
#include "variants/highway_support.h"

namespace pixbench {

/// The memory layout of one grid row of a block. Cells follow one another, each cell holds its bins
/// in order, and each bin is a value followed by a weight.
struct GridLayout {
  /// Each cell starts with this many empty bins, so that the blur along z can run over a whole row
  /// without edge cases.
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

  /// True if a cell divides into squares of 8x8 pixels, and its bins fit in a 16-lane vector.
  [[nodiscard]] bool suits_registers() const { return bins <= 16 && side % 8 == 0; }

  /// The length of a row, including padding for the last vectors to overrun into.
  [[nodiscard]] std::int64_t row_floats() const { return round_up(cells * cell_floats, 16) + 64; }

  int side;
  float bins_per_unit;
  int bins;
  std::int64_t cell_floats;
  std::int64_t cells;
  /// For each pixel of a row, these hold the index of its cell's first bin and its fractional
  /// position in the cell.
  AlignedVector<std::int32_t> cell_starts;
  AlignedVector<float> fractions;
};

}  // namespace pixbench
