#include "harness/stats/paired.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include <boost/math/distributions/students_t.hpp>

namespace pixbench {
namespace {

// This bounds the probability that a gate fails on unchanged code, over all cases and looks.
constexpr double false_alarm_chance = 0.01;
// This bounds the probability that one case's slowdown is reported as `same` at one look. It is not
// divided among the cases, because few cases of a suite are slower at once.
constexpr double miss_chance = 0.005;
// `same` rules out a slowdown of this multiple of the threshold.
constexpr double ruled_out = 1.5;

std::ptrdiff_t cut_from_each_end(std::size_t samples) {
  return static_cast<std::ptrdiff_t>(samples / 5);
}

}  // namespace

double Estimate::margin(double tail) const {
  return standard_error * quantile(complement(boost::math::students_t(degrees_of_freedom), tail));
}

double trimmed_freedom(std::size_t samples) {
  return static_cast<double>(samples - 2 * cut_from_each_end(samples) - 1);
}

Estimate trimmed_mean(std::span<const double> samples) {
  std::vector<double> sorted(samples.begin(), samples.end());
  std::sort(sorted.begin(), sorted.end());
  const std::ptrdiff_t cut = cut_from_each_end(sorted.size());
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
  return {centre, std::sqrt(squares / (kept * (kept - 1))), trimmed_freedom(sorted.size())};
}

PairedTest::PairedTest(std::int64_t cases)
    : alarm_tail_(false_alarm_chance / looks.size() /
                  static_cast<double>(std::max<std::int64_t>(1, cases))) {}

Assessment PairedTest::assess(std::span<const double> log_ratios, double threshold) const {
  const Estimate estimate = trimmed_mean(log_ratios);
  const auto with_tail = [&](double tail) {
    const double margin = estimate.margin(tail);
    return Assessment{estimate, estimate.centre - margin, estimate.centre + margin, 1 - 2 * tail};
  };
  const double limit = std::log1p(threshold);
  const double beyond = std::log1p(ruled_out * threshold);
  Assessment alarm = with_tail(alarm_tail_);
  if (estimate.centre > limit && alarm.low > 0) alarm.finding = Finding::slower;
  if (estimate.centre < -limit && alarm.high < 0) alarm.finding = Finding::faster;

  Assessment calm = with_tail(miss_chance);
  if (alarm.finding != Finding::undecided || estimate.centre > limit || calm.high >= beyond)
    return alarm;
  calm.finding =
      estimate.centre >= -limit && calm.low > -beyond ? Finding::same : Finding::not_slower;
  return calm;
}

}  // namespace pixbench
