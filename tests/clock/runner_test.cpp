#include <array>
#include <stdexcept>
#include <variant>

#include <gmock/gmock.h>

#include "harness/measure/floor_runner.h"
#include "harness/measure/paired_round.h"

namespace pixbench {
namespace {

/// Notes each request in a shared log, and answers timed ones with the next of its times.
class ScriptedWorker : public Endpoint {
 public:
  ScriptedWorker(std::string& log, std::string name, std::vector<double> times_s)
      : log_(log), name_(std::move(name)), times_s_(std::move(times_s)) {}

  Reply ask(const Request& request, const std::vector<int>& /*files*/) override {
    log_ += name_ + op_of(request) + " ";
    if (!std::holds_alternative<RunRequest>(request) &&
        !std::holds_alternative<SampleRequest>(request))
      return {};
    if (next_ == times_s_.size()) return {{Status::wrong, "a pixel differs"}};
    return {.measured = {.samples_s = {times_s_[next_++]}}};
  }

  void pause() override { log_ += "| "; }

 private:
  std::string& log_;
  std::string name_;
  std::vector<double> times_s_;
  std::size_t next_ = 0;
};

class Runner : public ::testing::Test {
 protected:
  VariantRunner started(const std::string& name, std::vector<double> times_s) {
    VariantRunner runner(std::make_shared<ScriptedWorker>(log, name, std::move(times_s)), "a/b/c",
                         the_case, {.buffer_owner = BufferOwner::worker}, buffers);
    runner.start();
    return runner;
  }

  static constexpr Shape shape{PixelType::u8, 4, 4};
  const Case the_case{
      .shape = shape, .dataset = "flat", .plan = {{{"input", shape}}, {{"output", shape}}}};
  CaseBuffers buffers{the_case, 1, {}};
  std::string log;
  Result result;
};

TEST_F(Runner, ReportsNoTimeUntilTheLastCallHasPassedACheck) {
  VariantRunner runner = started("", {9, 2, 1, 9});
  runner.sample({});
  runner.sample({});
  EXPECT_THROW(runner.report_times(result), std::logic_error);
  runner.finish();
  runner.report_times(result);
  EXPECT_THAT(result.measured.samples_s, ::testing::ElementsAre(2, 1));
  EXPECT_EQ(log, "prepare fill run | sample | sample | run | ");
}

TEST_F(Runner, ReportsNoTimeOfAVariantThatFailsItsLastCheck) {
  VariantRunner runner = started("", {9, 1});
  runner.sample({});
  runner.finish();
  EXPECT_EQ(runner.outcome().reason, "right at first, but wrong after timing: a pixel differs");
  EXPECT_FALSE(runner.failed_first_check());
  EXPECT_THROW(runner.report_times(result), std::logic_error);
}

TEST_F(Runner, DoesNotTimeAVariantThatFailsItsFirstCheck) {
  VariantRunner runner = started("", {});
  EXPECT_FALSE(runner.sample({}));
  EXPECT_TRUE(runner.failed_first_check());
  EXPECT_EQ(log, "prepare fill run | ");
}

TEST_F(Runner, APairedRoundLetsEitherSideGoFirst) {
  VariantRunner a = started("a:", {9, 1, 2});
  VariantRunner b = started("b:", {9, 3, 4});
  log.clear();
  EXPECT_EQ(paired_round({&a, &b}, 1, {}), (std::array<double, 2>{1, 3}));
  EXPECT_EQ(paired_round({&a, &b}, 0, {}), (std::array<double, 2>{2, 4}));
  EXPECT_EQ(log, "b:sample | a:sample | a:sample | b:sample | ");
}

TEST_F(Runner, TheFloorIsTheBestOfAllItsBlocks) {
  FloorRunner floor(std::make_shared<ScriptedWorker>(log, "", std::vector<double>{2, 1, 3}),
                    the_case, {}, CacheState::warm, buffers.in_driver());
  for (int block = 0; block < 3; ++block) floor.sample(1);
  EXPECT_EQ(floor.best_s(), 1);
}

}  // namespace
}  // namespace pixbench
