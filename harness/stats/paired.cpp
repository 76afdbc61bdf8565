#include "harness/stats/paired.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include <boost/math/distributions/students_t.hpp>

namespace pixbench {
namespace {

// The chance that any interval of a gate, at any look, misses the truth.
constexpr double suite_error = 0.05;
// `same` rules out a slowdown of this many thresholds.
constexpr double ruled_out = 1.5;

}  // namespace

double Estimate::margin(double tail) const {
  return standard_error * quantile(complement(boost::math::students_t(degrees_of_freedom), tail));
}

Estimate trimmed_mean(std::span<const double> samples) {
  std::vector<double> sorted(samples.begin(), samples.end());
  std::sort(sorted.begin(), sorted.end());
  const std::ptrdiff_t cut = std::ssize(sorted) / 5;
  const auto first = sorted.begin() + cut;
  const auto last = sorted.end() - cut;
  const auto kept = static_cast<double>(last - first);
  const double centre = std::accumulate(first, last, 0.0) / kept;

  std::fill(sorted.begin(), first, *first);
  std::fill(last, sorted.end(), last[-1]);
  const double winsorised_mean =
      std::accumulate(sorted.begin(), sorted.end(), 0.0) / static_cast<double>(sorted.size());
  double squares = 0;
  for (const double sample : sorted) squares += std::pow(sample - winsorised_mean, 2);
  return {centre, std::sqrt(squares / (kept * (kept - 1))), kept - 1};
}

PairedTest::PairedTest(std::int64_t cases)
    : tail_(suite_error / 2 / looks.size() /
            static_cast<double>(std::max<std::int64_t>(1, cases))) {}

Assessment PairedTest::assess(std::span<const double> log_ratios, double threshold) const {
  const Estimate estimate = trimmed_mean(log_ratios);
  const double margin = estimate.margin(tail_);
  Assessment found{estimate, estimate.centre - margin, estimate.centre + margin};
  const double limit = std::log1p(threshold);
  const double beyond = std::log1p(ruled_out * threshold);
  if (estimate.centre > limit && found.low > 0) {
    found.finding = Finding::slower;
  } else if (estimate.centre < -limit && found.high < 0) {
    found.finding = Finding::faster;
  } else if (estimate.centre <= limit && found.high < beyond) {
    const bool not_faster = estimate.centre >= -limit && found.low > -beyond;
    found.finding = not_faster ? Finding::same : Finding::not_slower;
  }
  return found;
}

}  // namespace pixbench
