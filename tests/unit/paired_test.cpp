#include "harness/stats/paired.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <vector>

#include <gtest/gtest.h>

namespace pixbench {
namespace {

TEST(TrimmedMean, MatchesAWorkedExample) {
  // Trimming leaves 2 to 7. Winsorised it is 2 2 2 3 4 5 6 7 7 7, whose squares sum to 42.5.
  const Estimate found = trimmed_mean(std::vector<double>{100, 3, 1, 5, 2, 7, 4, 8, 6, -50});
  EXPECT_DOUBLE_EQ(found.centre, 4.5);
  EXPECT_DOUBLE_EQ(found.standard_error, std::sqrt(42.5 / (6 * 5)));
  EXPECT_EQ(found.degrees_of_freedom, 5);
  EXPECT_NEAR(found.margin(0.025) / found.standard_error, 2.5706, 1e-4);
}

Finding finding_of(double change, double scatter, std::int64_t cases = 1, double threshold = 0.02) {
  std::vector<double> samples(24);
  for (int i = 0; i < 24; ++i) samples[i] = std::log1p(change) + scatter * (i % 3 - 1);
  return PairedTest(cases).assess(samples, threshold).finding;
}

TEST(PairedTest, NeedsBothSizeAndCertainty) {
  EXPECT_EQ(finding_of(0.03, 0.001), Finding::slower);
  EXPECT_EQ(finding_of(0.019, 0.001), Finding::same);
  EXPECT_EQ(finding_of(0.03, 0.1), Finding::undecided);
  EXPECT_EQ(finding_of(0, 0.1), Finding::undecided);
  EXPECT_EQ(finding_of(-0.03, 0.001), Finding::faster);
  EXPECT_EQ(finding_of(-0.03, 0.04), Finding::not_slower);
  EXPECT_EQ(finding_of(0.03, 0.001, 1, 0.05), Finding::same);
  EXPECT_EQ(finding_of(0.03, 0), Finding::slower);
}

TEST(PairedTest, AsksMoreOfACaseInALargerSuite) {
  EXPECT_EQ(finding_of(0.03, 0.022, 1), Finding::slower);
  EXPECT_EQ(finding_of(0.03, 0.022, 1000), Finding::undecided);
}

/// Simulates a machine with drifting speed, heavy-tailed delays, and a random bias that lasts for
/// the life of a process.
class Runner {
 public:
  Runner(std::uint64_t seed, double noise) : random_(seed), noise_(noise) {}

  /// Returns the median log ratio of six rounds. Each side runs first in three of them.
  double pair(double change) {
    const double process_bias = noise_ / 2 * tails_(random_);
    const double drift_per_block = noise_ * tails_(random_);
    std::vector<double> rounds;
    for (const int first : {1, -1, 1, -1, 1, -1})
      rounds.push_back(std::log1p(change) + process_bias + first * drift_per_block + delay() -
                       delay());
    std::sort(rounds.begin(), rounds.end());
    return (rounds[2] + rounds[3]) / 2;
  }

  Finding decide(const PairedTest& test, double change) {
    std::vector<double> pairs;
    Finding finding = Finding::undecided;
    for (const std::size_t look : PairedTest::looks) {
      while (pairs.size() < look) pairs.push_back(pair(change));
      finding = test.assess(pairs, 0.02).finding;
      if (finding != Finding::undecided && finding != Finding::not_slower) break;
    }
    return finding == Finding::not_slower ? Finding::same : finding;
  }

 private:
  double delay() { return noise_ * std::abs(tails_(random_)) + (random_() % 20 == 0 ? 0.7 : 0); }

  std::mt19937_64 random_;
  std::student_t_distribution<double> tails_{2.5};
  double noise_;
};

constexpr int suite_cases = 16;
// This is roughly the scatter between process pairs on a busy two-core virtual machine.
constexpr double usual_noise = 0.015;

double share_of(Finding wanted, double change, double noise, int trials) {
  Runner runner(7, noise);
  int found = 0;
  for (int comparison = 0; comparison < trials; ++comparison)
    found += runner.decide(PairedTest(suite_cases), change) == wanted ? 1 : 0;
  return static_cast<double>(found) / trials;
}

TEST(ErrorRates, UnderOneGateInAHundredFailsOnIdenticalCode) {
  for (const auto& [noise, gates] : {std::pair(usual_noise, 300), std::pair(0.2, 100)})
    EXPECT_LE(share_of(Finding::slower, 0, noise, gates * suite_cases) * suite_cases, 0.0101)
        << noise;
}

TEST(ErrorRates, SlowdownsAreFound) {
  EXPECT_GE(share_of(Finding::slower, 0.03, usual_noise, 500), 0.90);
  EXPECT_GE(share_of(Finding::slower, 0.05, usual_noise, 500), 0.99);
  EXPECT_EQ(share_of(Finding::slower, 0.10, usual_noise, 500), 1);
  EXPECT_GE(share_of(Finding::faster, -0.05, usual_noise, 500), 0.99);
}

TEST(ErrorRates, UnchangedCasesAreDecided) {
  EXPECT_GE(share_of(Finding::same, 0, usual_noise, 1000), 0.97);
}

TEST(ErrorRates, NoiseMakesASlowdownInconclusiveRatherThanSame) {
  EXPECT_LE(share_of(Finding::same, 0.03, 0.1, 500), 0.03);
  EXPECT_GE(share_of(Finding::undecided, 0.03, 0.1, 200), 0.5);
}

}  // namespace
}  // namespace pixbench
