#include <sys/mman.h>
#include <unistd.h>

#include <random>

#include <gmock/gmock.h>
#include <linux/perf_event.h>

#include "harness/engines/gate/benchmark_pair_profiler.h"
#include "harness/profile/function_names.h"
#include "harness/profile/perf_events.h"
#include "harness/profile/profile_comparison.h"

namespace pixbench {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(FunctionNames, AreWhatAPersonWouldWrite) {
  EXPECT_EQ(function_name("_ZN6stages12second_stageEi"), "stages::second_stage");
  EXPECT_EQ(function_name("_ZN6stages12second_stageEi.isra.0.cold"), "stages::second_stage");
  EXPECT_EQ(function_name("_ZN1a12_GLOBAL__N_14blurEPKhi"), "a::blur");
  EXPECT_EQ(function_name("_Z4blurIfEvPT_"), "blur<float>");
  EXPECT_EQ(function_name("_ZNK5ImageclEii"), "Image::operator()");
  EXPECT_EQ(function_name("blur_row"), "blur_row");
  EXPECT_EQ(function_name("_Znonsense"), "_Znonsense");
}

/// Stacks of functions that are in no file.
class StacksTest : public ::testing::Test {
 protected:
  Stack stack_of(const std::vector<std::string>& names) {
    Stack stack;
    for (const std::string& name : names) {
      const Symbol& symbol =
          symbols.try_emplace(name, Symbol{.name = name, .is_runtime = name == "memcpy"})
              .first->second;
      stack.push_back(&locations.try_emplace(name, Location{&symbol}).first->second);
    }
    return stack;
  }

  /// Each pair runs at a speed of its own, and each function's time has `noise` on top of that.
  std::vector<ProfiledPair> pairs_of(const std::map<std::string, std::array<double, 2>>& times,
                                     double noise, int count = 16) {
    std::vector<ProfiledPair> pairs(count);
    for (ProfiledPair& pair : pairs) {
      const double drift = std::uniform_real_distribution(1.0, 1.3)(random);
      for (const std::size_t side : {0, 1}) {
        pair[side].calls = 10;
        for (const auto& [name, seconds] : times)
          pair[side].wall_s += pair[side].seconds[stack_of({"kernel", name})] =
              10 * drift * seconds[side] * std::lognormal_distribution(0.0, noise)(random);
      }
    }
    return pairs;
  }

  std::map<std::string, Symbol> symbols;
  std::map<std::string, Location> locations;
  std::mt19937_64 random{1};
};

TEST_F(StacksTest, ThreadsThatWorkAtOnceShareTheWallTime) {
  // One thread works alone for 0.1 s, and then two work for 0.1 s.
  std::vector<StackSample> samples;
  for (std::int64_t ms = 0; ms < 200; ++ms) {
    samples.push_back({ms * 1'000'000, 1e-3, 1, stack_of({ms < 100 ? "serial" : "parallel"})});
    if (ms >= 100) samples.push_back({ms * 1'000'000 + 500, 1e-3, 2, stack_of({"parallel"})});
  }
  TimedStacks stacks{.wall_s = 0.25, .calls = 1};
  share_wall_time(samples, 1'000'000, 2, stacks);
  auto seconds = seconds_by_function(stacks, {});
  EXPECT_NEAR(seconds["serial"], 0.1, 0.003);
  EXPECT_NEAR(seconds["parallel"], 0.1, 0.003);
  EXPECT_NEAR(seconds[waiting_name], 0.05, 0.005);
  EXPECT_NEAR(stacks.working_s[1], 0.2, 1e-9);
  EXPECT_EQ(stacks.threads_in_use(), 2);
}

TEST_F(StacksTest, TheStandardLibraryCountsForItsCaller) {
  const TimedStacks stacks{.wall_s = 3,
                           .calls = 1,
                           .seconds = {{stack_of({"a", "b", "memcpy"}), 2}, {stack_of({"a"}), 1}}};
  const std::vector<FunctionTime> times = function_times(stacks);
  ASSERT_GE(times.size(), 2U);
  EXPECT_EQ(std::tie(times[0].name, times[0].seconds), std::tuple("b", 2));
  EXPECT_EQ(std::tie(times[1].name, times[1].seconds, times[1].with_callees_s),
            std::tuple("a", 1, 3));
}

TEST_F(StacksTest, NamesWhatGrewInSecondsAndNotWhatIsLargest) {
  const Explanation found = compare_profiles(
      pairs_of({{"large", {8, 8}}, {"small", {1, 2}}, {"moved", {1, 0.7}}}, 0.02), 1.07);
  ASSERT_THAT(found.functions, ElementsAre(::testing::Field(&FunctionChange::name, "small")));
  EXPECT_THAT(found.shrunk, ElementsAre(::testing::Field(&FunctionChange::name, "moved")));
  const FunctionChange& change = found.functions.front();
  EXPECT_NEAR(change.candidate_s / change.base_s, 2, 0.1);
  EXPECT_LT(change.growth_interval_s[0], change.growth_s());
  EXPECT_TRUE(is_settled(found));
}

TEST_F(StacksTest, ASlowdownOfEverythingNamesEverything) {
  EXPECT_THAT(compare_profiles(pairs_of({{"a", {6, 6.6}}, {"b", {4, 4.4}}}, 0.01), 1.1).functions,
              ElementsAre(::testing::Field(&FunctionChange::name, "a"),
                          ::testing::Field(&FunctionChange::name, "b")));
}

TEST_F(StacksTest, NamesNothingWhereItCannotTell) {
  int named = 0;
  for (int trial = 0; trial < 100; ++trial) {
    const auto pairs = pairs_of({{"a", {5, 5}}, {"b", {3, 3}}, {"c", {2, 2}}}, 0.1, 10);
    named += compare_profiles(pairs, 1.05).functions.empty() ? 0 : 1;
  }
  EXPECT_LE(named, 5);
  EXPECT_THAT(compare_profiles(pairs_of({{"a", {1, 2}}}, 0.01, 2), 2).functions, IsEmpty());
  // This growth is certain, and far too small to be the cause.
  EXPECT_THAT(compare_profiles(pairs_of({{"a", {9, 9}}, {"b", {1, 1.1}}}, 1e-4), 1.1).functions,
              IsEmpty());
}

TEST(Recordings, ThinningKeepsEachThreadsTimeOverTheWholeRecording) {
  Recording recording{.period_ns = 10, .lost = 40};
  for (std::int64_t tick = 0; tick < 400; ++tick)
    recording.samples.push_back({tick * 5, 10, 1, static_cast<int>(tick % 2)});
  thin_samples(recording, 20);
  thin_samples(recording, 20);
  thin_samples(recording, 40);
  std::map<int, std::int64_t> weights_ns;
  for (const RawSample& sample : recording.samples) weights_ns[sample.thread] += sample.weight_ns;
  EXPECT_EQ(weights_ns, (std::map<int, std::int64_t>{{0, 2000}, {1, 2000}}));
  EXPECT_EQ(recording.samples.size(), 100U);
  EXPECT_LT(recording.samples.front().time_ns, 40);
  EXPECT_EQ(recording.lost, 10);
}

TEST(Recordings, ABenchmarksLastRepetitionIsTheEndOfItsSpans) {
  const std::vector<CallSpan> kept =
      last_spans({{0, 100}, {500, 600, 8}, {200, 300, 10}, {550, 650}}, 200e-9);
  ASSERT_EQ(kept.size(), 2U);
  EXPECT_EQ(std::tie(kept[0].start_ns, kept[0].end_ns, kept[0].page_faults),
            std::tuple(500, 650, 8));
  EXPECT_EQ(std::tie(kept[1].start_ns, kept[1].end_ns, kept[1].page_faults),
            std::tuple(250, 300, 5));
}

// A software event takes the same path as the hardware ones, which most virtual machines lack.
TEST(PerfCounters, CountWhatTheMachineHasAndLeaveOutTheRest) {
  constexpr std::size_t pages = 500;
  const auto page_bytes = static_cast<std::size_t>(getpagesize());
  void* memory =
      mmap(nullptr, pages * page_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  const PerfCounters counters({gettid()},
                              {{"faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS},
                               {"absent", PERF_TYPE_SOFTWARE, 9999}});
  for (std::size_t page = 0; page < pages; ++page)
    static_cast<volatile char*>(memory)[page * page_bytes] = 1;
  const std::map<std::string, double> totals = counters.totals();
  munmap(memory, pages * page_bytes);
  if (totals.empty()) GTEST_SKIP() << "this system forbids perf_event_open";
  ASSERT_EQ(totals.size(), 1U);
  EXPECT_NEAR(totals.at("faults"), pages, 100);
}

}  // namespace
}  // namespace pixbench
