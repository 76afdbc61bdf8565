#include "harness/stats/repeats.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pixbench {
namespace {

// The average variance counts as at most this many degrees of freedom.
constexpr double prior_freedom = 4;
// A shared error is itself known only roughly.
constexpr double shared_error_freedom = 10;

double variance_of(const Estimate& mean) { return mean.standard_error * mean.standard_error; }

}  // namespace

Estimate mean_of(std::span<const double> samples) {
  const auto count = static_cast<double>(samples.size());
  const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) / count;
  if (count < 2) return {mean};
  double squares = 0;
  for (const double sample : samples) squares += std::pow(sample - mean, 2);
  return {mean, std::sqrt(squares / (count - 1) / count), count - 1};
}

Estimate difference_of(const Estimate& first, const Estimate& second) {
  const double centre = first.centre - second.centre;
  if (first.degrees_of_freedom <= 0 || second.degrees_of_freedom <= 0) return {centre};
  const double variance = variance_of(first) + variance_of(second);
  if (variance <= 0) return {centre, 0, first.degrees_of_freedom + second.degrees_of_freedom};
  return {centre, std::sqrt(variance),
          1 / (std::pow(variance_of(first) / variance, 2) / first.degrees_of_freedom +
               std::pow(variance_of(second) / variance, 2) / second.degrees_of_freedom)};
}

Estimate with_shared_error(const Estimate& estimate, double error) {
  return difference_of(estimate, {0, error, shared_error_freedom});
}

void moderate_errors(std::span<Estimate> means) {
  // A mean's variance is that of one repeat, divided by one more than its degrees of freedom.
  const auto squares_of = [](const Estimate& mean) {
    return variance_of(mean) * (mean.degrees_of_freedom + 1) * mean.degrees_of_freedom;
  };
  double all_squares = 0;
  double all_freedom = 0;
  for (const Estimate& mean : means) {
    all_squares += squares_of(mean);
    all_freedom += mean.degrees_of_freedom;
  }
  for (Estimate& mean : means) {
    const double own = mean.degrees_of_freedom;
    if (own <= 0) continue;
    const double prior = std::min(prior_freedom, all_freedom - own);
    const double variance = (squares_of(mean) + prior * all_squares / all_freedom) / (own + prior);
    mean = {mean.centre, std::sqrt(variance / (own + 1)), own + prior};
  }
}

std::optional<Interval> interval_of(const Estimate& logarithm) {
  if (logarithm.degrees_of_freedom <= 0) return std::nullopt;
  const double margin = logarithm.margin(0.025);
  return Interval{std::exp(logarithm.centre - margin), std::exp(logarithm.centre + margin)};
}

}  // namespace pixbench
