// The error rates of steps, in series whose commits have several runs.

#include <random>

#include <gtest/gtest.h>

#include "harness/engines/history/steps.h"

namespace pixbench {
namespace {

constexpr int series_tried = 2000;

struct MadeUpSeries {
  History history;
  Series series;

  void add(std::size_t commit, double time) {
    series.points.push_back({history.entries.size(), time});
    history.entries.push_back({.commit = std::to_string(commit), .position = commit});
  }
};

TEST(RepeatedRuns, AtMostOneInAThousandFlatSeriesShowsAStep) {
  std::mt19937_64 random(3);
  std::normal_distribution noise;
  for (const bool share_a_job : {true, false}) {
    for (const std::size_t commits : {10, 40, 100}) {
      int false_steps = 0;
      for (int trial = 0; trial < series_tried; ++trial) {
        MadeUpSeries made;
        for (std::size_t commit = 0; commit < commits; ++commit) {
          double job = 0;
          for (std::uint64_t run = 0, runs = 1 + random() % 5; run < runs; ++run) {
            if (run == 0 || !share_a_job) job = 1 + 0.04 * noise(random);
            made.add(commit, job * (1 + 0.005 * noise(random)));
          }
        }
        find_steps(made.series, made.history);
        false_steps += made.series.steps.empty() ? 0 : 1;
      }
      RecordProperty((share_a_job ? "one_job_" : "many_jobs_") + std::to_string(commits),
                     false_steps);
      EXPECT_LE(false_steps, 2) << commits << " commits";
    }
  }
}

TEST(RepeatedRuns, MakeAStepOfFivePercentEasierToFind) {
  std::mt19937_64 random(4);
  std::normal_distribution noise(0.0, 0.02);
  std::uniform_real_distribution outlier(1.1, 2.0);
  std::vector<int> found;
  for (const int runs : {1, 3}) {
    found.push_back(0);
    for (int trial = 0; trial < series_tried; ++trial) {
      MadeUpSeries made;
      const std::size_t at = 20 + random() % 160;
      for (std::size_t commit = 0; commit < 200; ++commit) {
        for (int run = 0; run < runs; ++run) {
          double time = (commit < at ? 1 : 1.05) * (1 + noise(random));
          const std::uint64_t fate = random() % 100;
          if (fate <= 5) time *= fate < 5 ? outlier(random) : 1 / outlier(random);
          made.add(commit, time);
        }
      }
      find_steps(made.series, made.history);
      if (made.series.steps.size() != 1) continue;
      const std::size_t commit = made.history.position_of(made.series.steps[0].entry);
      found.back() += commit + 2 >= at && commit <= at + 2 ? 1 : 0;
    }
    RecordProperty("found_with_" + std::to_string(runs), found.back());
  }
  EXPECT_GE(found[0], 0.96 * series_tried);
  EXPECT_GT(found[1], found[0]);
}

}  // namespace
}  // namespace pixbench
