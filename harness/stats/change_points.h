#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace pixbench {

struct ChangePoint {
  /// Of the first time at the new level.
  std::size_t index = 0;
  /// That index lies between these two with 95% credibility.
  std::size_t earliest = 0;
  std::size_t latest = 0;
  /// The median times of the stretches on either side.
  double before = 0;
  double after = 0;
};

/// The steps of 2% or more in a series of positive times. Its cost grows in step with their number.
///
/// It minimises the penalised biweight loss of Fearnhead and Rigaill, "Changepoint detection in the
/// presence of outliers" (2019): no point costs more than one at three deviations does, so however
/// wild one or two are, they cannot pay for a step.
std::vector<ChangePoint> find_change_points(std::span<const double> times);

}  // namespace pixbench
