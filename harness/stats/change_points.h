#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace pixbench {

struct ChangePoint {
  /// This is the index of the first measurement at the new level.
  std::size_t index = 0;
  /// These are the bounds of the 95% credible interval for `index`.
  std::size_t earliest = 0;
  std::size_t latest = 0;
  /// These are the median times before and after the step.
  double before = 0;
  double after = 0;
};

/// A step needs this many times on each side of it.
inline constexpr std::size_t least_points_at_level = 3;

/// Estimates the standard deviation of the logarithms of two or more times, apart from their steps.
double noise_of(std::span<const double> times);

/// Finds steps of 2% or more in a series of positive times. The cost is linear in its length.
///
/// It minimises the penalised biweight loss of Fearnhead and Rigaill, "Changepoint detection in the
/// presence of outliers" (2019). A point's loss is capped at three standard deviations, so one or
/// two outliers, however extreme, cannot create a step.
std::vector<ChangePoint> find_change_points(std::span<const double> times);

}  // namespace pixbench
