#pragma once

// The error of a time that was measured several times. A sample is the logarithm of one time.

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "harness/stats/paired.h"

namespace pixbench {

using Interval = std::array<double, 2>;

/// What stays the same during all repeats, such as the machine's state in that hour, moves one
/// case's time by about the first share, and a mean over many cases by about the second.
inline constexpr double case_shared_error = 0.02;
inline constexpr double mean_shared_error = 0.018;

/// The mean of at least one sample. One sample has no degree of freedom, and so no known error.
Estimate mean_of(std::span<const double> samples);

/// Returns `first` minus `second` for independent estimates, with Welch's degrees of freedom.
Estimate difference_of(const Estimate& first, const Estimate& second);

/// Adds an error that all samples share, and that their spread therefore cannot show.
Estimate with_shared_error(const Estimate& estimate, double error);

/// A few repeats say little about one case's variance. This draws the variances of means that were
/// measured together toward their average, which makes their intervals steadier.
void moderate_errors(std::span<Estimate> means);

/// Returns the 95% interval of the estimate's exponential, unless its error is unknown.
std::optional<Interval> interval_of(const Estimate& logarithm);

}  // namespace pixbench
