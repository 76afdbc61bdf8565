#include "harness/stats/summary.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace pixbench {

Summary summarise(std::span<const double> samples) {
  std::vector<double> sorted(samples.begin(), samples.end());
  std::sort(sorted.begin(), sorted.end());
  const auto quantile = [&](double share) {
    const double position = share * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(position);
    return std::lerp(sorted.at(below), sorted[std::min(below + 1, sorted.size() - 1)],
                     position - std::floor(position));
  };
  return {sorted.at(0), quantile(0.25), quantile(0.5), quantile(0.75), sorted.back()};
}

}  // namespace pixbench
