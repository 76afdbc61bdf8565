// Checks only try some images. This bounds the error of the decimating Gaussians for all of them.

#include <cmath>

#include <gtest/gtest.h>

#include "variants/gaussian/axis_maps.h"

namespace pixbench::testing {
namespace {

/// Returns the most that the weights of any output, added in magnitude, differ from the blur's.
double worst_difference(double sigma, std::int64_t pixels) {
  const Decimation decimation(sigma);
  const AxisMap shrinking = decimation.shrinking(pixels), enlarging = decimation.enlarging(pixels);
  std::vector<AxisMap::Taps> kept(shrinking.outputs);
  for (std::int64_t k = 0; k < shrinking.outputs; ++k) kept[k] = shrinking.taps_of(k);
  const std::vector<double> exact = gaussian_weights(sigma);
  double worst = 0;
  for (std::int64_t x = 0; x < pixels; ++x) {
    std::vector<double> difference(pixels);
    for (std::int64_t i = 0; i < std::ssize(exact); ++i)
      difference[std::clamp<std::int64_t>(x + i - std::ssize(exact) / 2, 0, pixels - 1)] +=
          exact[i];
    const AxisMap::Taps outer = enlarging.taps_of(x);
    for (std::size_t k = 0; k < outer.weights.size(); ++k) {
      const AxisMap::Taps& inner = kept.at(outer.first + k);
      for (std::size_t i = 0; i < inner.weights.size(); ++i)
        difference.at(inner.first + i) -= outer.weights[k] * inner.weights[i];
    }
    double sum = 0;
    for (const double each : difference) sum += std::abs(each);
    worst = std::max(worst, sum);
  }
  return worst;
}

TEST(Decimation, StaysWithinTheToleranceForEveryImage) {
  // Aliasing is worst at the least sigma of each factor, and the cut tails vary in between.
  for (int factor = 2; factor <= 45; factor += 1 + factor / 8) {
    for (const double sigma : {1.4501 * factor, 1.45 * factor + 0.5, 1.45 * factor + 1}) {
      // The errors of the two axes add up, and the tolerance is 1e-3.
      EXPECT_LT(2 * worst_difference(sigma, static_cast<std::int64_t>(10 * sigma)), 0.9e-3)
          << sigma;
    }
  }
}

}  // namespace
}  // namespace pixbench::testing
