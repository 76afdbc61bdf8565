#include "harness/stats/change_points.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "harness/stats/summary.h"

namespace pixbench {
namespace {

using Values = std::span<const double>;

constexpr double least_step = 0.02;
// Rounded or repeated times would otherwise have no noise at all.
constexpr double least_deviation = 0.002;
constexpr double most_loss = 3 * 3;
constexpr double levels_per_deviation = 4;

/// Both arguments are in units of the noise's standard deviation.
double loss(double value, double level) {
  return std::min((value - level) * (value - level), most_loss);
}

/// Estimates the noise's standard deviation from the differences between neighbours, because a step
/// affects only one of them.
double deviation_of(Values logs) {
  std::vector<double> gaps(logs.size() - 1);
  for (std::size_t i = 0; i < gaps.size(); ++i) gaps[i] = std::abs(logs[i + 1] - logs[i]);
  constexpr double median_gap_of_normal_noise = 0.9539;
  // A short series may look quiet by chance, so its estimate is inflated.
  const double caution = 1 + 10 / static_cast<double>(logs.size());
  const double widest_gap = 4.5 * caution * summarise(gaps).median / median_gap_of_normal_noise;
  // The median varies too much from series to series, so it only picks the gaps to average. The
  // largest may be a step, and a tenth more makes up for the gaps that are left out.
  if (gaps.size() > 1) gaps.erase(std::max_element(gaps.begin(), gaps.end()));
  std::erase_if(gaps, [&](double gap) { return gap > widest_gap; });
  const double mean_square = std::inner_product(gaps.begin(), gaps.end(), gaps.begin(), 0.0) /
                             static_cast<double>(gaps.size());
  return std::max(least_deviation, 1.1 * caution * std::sqrt(mean_square / 2));
}

/// Returns the candidate levels for a segment: the distinct values after rounding to a grid.
std::vector<double> levels_for(Values values) {
  std::vector<double> levels(values.size());
  std::transform(values.begin(), values.end(), levels.begin(), [](double value) {
    return std::round(value * levels_per_deviation) / levels_per_deviation;
  });
  std::sort(levels.begin(), levels.end());
  levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
  return levels;
}

/// Returns the segment boundaries that minimise loss plus penalties. The first is 0, and the last
/// is the number of values.
std::vector<std::size_t> best_partition(Values values) {
  // The penalty exceeds the loss of two outliers, so two at an end cannot form a segment.
  const double penalty =
      std::max(3 * std::log(static_cast<double>(values.size())), 2 * most_loss) + 1;
  const std::vector<double> levels = levels_for(values);
  // For each level, these hold the least cost so far if the last segment has that level, and where
  // that segment starts.
  std::vector<double> costs(levels.size());
  std::vector<std::size_t> starts(levels.size());
  std::vector<std::size_t> best_start(values.size());
  double best_cost = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    for (std::size_t level = 0; level < levels.size(); ++level) {
      if (costs[level] > best_cost + penalty) {
        costs[level] = best_cost + penalty;
        starts[level] = i;
      }
      costs[level] += loss(values[i], levels[level]);
    }
    const auto best = std::min_element(costs.begin(), costs.end());
    best_cost = *best;
    best_start[i] = starts[best - costs.begin()];
  }
  std::vector<std::size_t> bounds{values.size()};
  while (bounds.back() > 0) bounds.push_back(best_start[bounds.back() - 1]);
  std::reverse(bounds.begin(), bounds.end());
  return bounds;
}

/// Places the step in [begin, end) at its posterior median, which varies less than the best fit.
ChangePoint locate(Values values, std::size_t begin, std::size_t end, double level_before,
                   double level_after) {
  std::vector<double> costs;
  double cost = 0;
  for (std::size_t i = begin; i + 1 < end; ++i) {
    cost += loss(values[i], level_before) - loss(values[i], level_after);
    costs.push_back(cost);
  }
  const double least = *std::min_element(costs.begin(), costs.end());
  std::vector<double> chance_so_far(costs.size());
  std::transform_inclusive_scan(costs.begin(), costs.end(), chance_so_far.begin(), std::plus(),
                                [&](double each) { return std::exp((least - each) / 2); });
  const auto quantile = [&](double share) -> std::size_t {
    return begin + 1 +
           (std::lower_bound(chance_so_far.begin(), chance_so_far.end(),
                             share * chance_so_far.back()) -
            chance_so_far.begin());
  };
  return {quantile(0.5), quantile(0.025), quantile(0.975)};
}

std::vector<double> logarithms_of(Values times) {
  std::vector<double> logs(times.size());
  std::transform(times.begin(), times.end(), logs.begin(),
                 [](double time) { return std::log(time); });
  return logs;
}

}  // namespace

double noise_of(std::span<const double> times) { return deviation_of(logarithms_of(times)); }

std::vector<ChangePoint> find_change_points(std::span<const double> times) {
  if (times.size() < 2) return {};
  std::vector<double> values = logarithms_of(times);
  const double deviation = deviation_of(values);
  for (double& value : values) value /= deviation;

  const std::vector<std::size_t> bounds = best_partition(values);
  const auto median_of = [&](std::size_t segment) {
    return summarise(times.subspan(bounds[segment], bounds[segment + 1] - bounds[segment])).median;
  };
  const auto is_step = [](double a, double b) {
    return std::max(a, b) / std::min(a, b) >= 1 + least_step;
  };
  std::vector<ChangePoint> points;
  const double first_level = median_of(0);
  for (std::size_t segment = 1; segment + 1 < bounds.size(); ++segment) {
    const double before = median_of(segment - 1);
    const double after = median_of(segment);
    // Smaller changes count once they add up to a step.
    const double last_level = points.empty() ? first_level : points.back().after;
    if (!is_step(before, after) && !is_step(last_level, after)) continue;
    const std::size_t begin =
        std::max(bounds[segment - 1], points.empty() ? 0 : points.back().index);
    ChangePoint& point =
        points.emplace_back(locate(values, begin, bounds[segment + 1], std::log(before) / deviation,
                                   std::log(after) / deviation));
    point.before = is_step(before, after) ? before : last_level;
    point.after = after;
  }
  return points;
}

}  // namespace pixbench
