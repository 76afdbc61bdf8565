#pragma once

#include <span>

namespace pixbench {

struct Summary {
  double best = 0;
  double lower_quartile = 0;
  double median = 0;
  double upper_quartile = 0;
  double worst = 0;

  /// Returns the interquartile range divided by the median, which is robust to one outlier.
  [[nodiscard]] double spread() const { return (upper_quartile - lower_quartile) / median; }
};

/// Quantiles interpolate linearly between samples, of which there must be at least one.
Summary summarise(std::span<const double> samples);

}  // namespace pixbench
