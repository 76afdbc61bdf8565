// A wide Gaussian is the same as two with sigma / sqrt(2). The first leaves so little fine detail
// that only one pixel in `factor` need be kept, and the second fills in the others. The taps for
// each pixel then do not grow with sigma.

#pragma once

#include <cmath>
#include <numbers>
#include <numeric>

#include "suites/gaussian.h"
#include "variants/banded_weights.h"

namespace pixbench {

/// Returns a Gaussian around `centre`. Weights outside an axis of `inputs` pixels go to its ends.
inline AxisMap::Taps gaussian_taps(double sigma, double centre, double reach, std::int64_t inputs) {
  const auto inside = [&](std::int64_t i) { return std::clamp<std::int64_t>(i, 0, inputs - 1); };
  const auto first = static_cast<std::int64_t>(std::ceil(centre - reach));
  const auto last = static_cast<std::int64_t>(std::floor(centre + reach));
  AxisMap::Taps taps{inside(first), std::vector<double>(inside(last) - inside(first) + 1)};
  for (std::int64_t i = first; i <= last; ++i) {
    const double distance = (static_cast<double>(i) - centre) / sigma;
    taps.weights[inside(i) - taps.first] += std::exp(-distance * distance / 2);
  }
  const double sum = std::accumulate(taps.weights.begin(), taps.weights.end(), 0.0);
  for (double& weight : taps.weights) weight /= sum;
  return taps;
}

/// The blur itself, without decimation.
inline AxisMap direct_map(double sigma, std::int64_t pixels) {
  return {pixels, [=](std::int64_t x) {
            return gaussian_taps(sigma, static_cast<double>(x), std::ceil(4 * sigma), pixels);
          }};
}

class Decimation {
 public:
  /// With sigma at 1.45 kept pixels or more, aliasing and the cut tails together move an output by
  /// less than the tolerance, whatever the image.
  explicit Decimation(double sigma)
      : sigma_(sigma / std::numbers::sqrt2),
        factor_(std::max(1.0, std::floor(sigma / 1.45))),
        margin_(std::floor(reach_in_sigmas * sigma_ / factor_)) {}

  [[nodiscard]] bool is_worthwhile() const { return factor_ > 1; }

  /// The kept pixels reach past both ends of the image, as far as the second Gaussian does.
  [[nodiscard]] std::int64_t kept(std::int64_t pixels) const {
    return static_cast<std::int64_t>(
               margin_ + (static_cast<double>(pixels - 1) + reach_in_sigmas * sigma_) / factor_) +
           1;
  }

  [[nodiscard]] AxisMap shrinking(std::int64_t pixels) const {
    return {kept(pixels), [*this, pixels](std::int64_t k) {
              return gaussian_taps(sigma_, (static_cast<double>(k) - margin_) * factor_,
                                   reach_in_sigmas * sigma_, pixels);
            }};
  }

  [[nodiscard]] AxisMap enlarging(std::int64_t pixels) const {
    return {pixels, [*this, pixels](std::int64_t x) {
              return gaussian_taps(sigma_ / factor_, static_cast<double>(x) / factor_ + margin_,
                                   reach_in_sigmas * sigma_ / factor_, kept(pixels));
            }};
  }

 private:
  static constexpr double reach_in_sigmas = 4.15;

  double sigma_, factor_, margin_;
};

}  // namespace pixbench
