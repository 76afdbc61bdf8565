#pragma once

// The gate's statistics. A sample is the logarithm of one pair's ratio, candidate over base.

#include <array>
#include <cstdint>
#include <span>

namespace pixbench {

struct Estimate {
  double centre = 0;
  double standard_error = 0;
  double degrees_of_freedom = 0;

  /// Returns the half-width of the t interval that excludes the probability `tail` on each side.
  [[nodiscard]] double margin(double tail) const;
};

/// The degrees of freedom of the trimmed mean of that many samples.
double trimmed_freedom(std::size_t samples);

/// The 20% trimmed mean of at least two samples, with Yuen's standard error.
Estimate trimmed_mean(std::span<const double> samples);

enum class Finding {
  slower,
  faster,
  same,
  /// A slowdown is ruled out, but more pairs might yet show a speed-up.
  not_slower,
  undecided,
};

struct Assessment {
  Estimate estimate;
  double low = 0;
  double high = 0;
  /// This is the confidence level of [low, high], the interval on which the finding is based.
  double confidence = 0;
  Finding finding = Finding::undecided;
};

/// A sequential test that bounds the false-alarm probability of a whole suite, over all cases and
/// all interim analyses ("looks").
class PairedTest {
 public:
  /// A finding is valid only after one of these numbers of pairs.
  static constexpr std::array<int, 7> looks{6, 9, 14, 24, 40, 64, 100};

  explicit PairedTest(std::int64_t cases);

  /// `threshold` is 0.02 for 2%.
  [[nodiscard]] Assessment assess(std::span<const double> log_ratios, double threshold) const;

 private:
  double alarm_tail_;
};

}  // namespace pixbench
