#pragma once

#include <algorithm>

namespace pixbench {

/// How far outputs that passed their check were from the reference's, at the most.
struct Deviation {
  double max_error = 0;
  /// The share of one output's pixels that were beyond the tolerance.
  double outliers = 0;

  void add(const Deviation& other) {
    max_error = std::max(max_error, other.max_error);
    outliers = std::max(outliers, other.outliers);
  }
};

}  // namespace pixbench
