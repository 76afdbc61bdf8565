#include "harness/stats/change_points.h"

#include <cmath>
#include <random>
#include <tuple>

#include <gtest/gtest.h>

namespace pixbench {
namespace {

std::vector<double> stretches(std::initializer_list<std::pair<int, double>> parts) {
  std::vector<double> times;
  for (const auto& [count, time] : parts) times.insert(times.end(), count, time);
  return times;
}

TEST(ChangePoints, PlacesCleanStepsExactly) {
  const std::vector<ChangePoint> found =
      find_change_points(stretches({{10, 1}, {8, 1.5}, {3, 1.2}}));
  ASSERT_EQ(found.size(), 2U);
  EXPECT_EQ(std::tuple(found[0].earliest, found[0].index, found[0].latest),
            std::tuple(10U, 10U, 10U));
  EXPECT_EQ(std::tuple(found[1].index, found[1].before, found[1].after), std::tuple(18U, 1.5, 1.2));
}

TEST(ChangePoints, IgnoresBlipsTinyStepsAndShortSeries) {
  for (const std::vector<double>& times :
       {stretches({{20, 1}, {2, 50}}), stretches({{2, 50}, {20, 1}}),
        stretches({{9, 1}, {4, 0.1}, {9, 1}}), stretches({{50, 1}, {50, 1.015}}),
        stretches({{1, 1}, {1, 9}}), stretches({{1, 1}}), stretches({})}) {
    EXPECT_TRUE(find_change_points(times).empty()) << ::testing::PrintToString(times);
  }
}

TEST(ChangePoints, SmallChangesAddUp) {
  std::vector<double> times(200);
  for (int i = 0; i < 200; ++i) times[i] = 1 + 0.01 * std::floor(i / 20.0);
  double total = 1;
  for (const ChangePoint& point : find_change_points(times)) total *= point.after / point.before;
  EXPECT_NEAR(total, 1.09, 0.02);
}

/// The noise is 2%. One point in twenty is also 10% to 100% slower, and one in a hundred is faster
/// by the same amount.
std::vector<double> noisy_series(std::mt19937_64& random, std::size_t length, std::size_t step_at,
                                 double ratio) {
  std::normal_distribution noise(0.0, 0.02);
  std::uniform_real_distribution outlier(1.1, 2.0);
  std::vector<double> times(length);
  for (std::size_t i = 0; i < length; ++i) {
    times[i] = (i < step_at ? 1 : ratio) * (1 + noise(random));
    const std::uint64_t fate = random() % 100;
    if (fate < 5) times[i] *= outlier(random);
    if (fate == 5) times[i] /= outlier(random);
  }
  return times;
}

constexpr int trials = 2000;

TEST(ChangePoints, FindsNineteenInTwentyStepsOfFivePercentWithinTwoCommits) {
  std::mt19937_64 random(1);
  int near = 0;
  int covered = 0;
  for (int comparison = 0; comparison < trials; ++comparison) {
    const std::size_t at = 20 + random() % 160;
    const std::vector<ChangePoint> found = find_change_points(noisy_series(random, 200, at, 1.05));
    if (found.size() != 1 || std::abs(found[0].after / found[0].before - 1.05) > 0.025) continue;
    near += found[0].index + 2 >= at && found[0].index <= at + 2 ? 1 : 0;
    covered += found[0].earliest <= at && at <= found[0].latest ? 1 : 0;
  }
  RecordProperty("within_two_commits", near);
  EXPECT_GE(near, 0.95 * trials);
  EXPECT_GE(covered, 0.95 * trials);
}

TEST(ChangePoints, RaisesFalseStepsInUnderOneInFiftyFlatSeries) {
  std::mt19937_64 random(2);
  for (const std::size_t length : {8, 30, 200}) {
    int false_steps = 0;
    for (int comparison = 0; comparison < trials; ++comparison)
      false_steps += find_change_points(noisy_series(random, length, 0, 1)).empty() ? 0 : 1;
    RecordProperty("false_of_length_" + std::to_string(length), false_steps);
    EXPECT_LT(false_steps, 0.02 * trials) << length;
  }
}

}  // namespace
}  // namespace pixbench
