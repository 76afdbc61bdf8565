#include "tests/support/profiles.h"

namespace pixbench::testing {
namespace {

class ProfileTest : public StagesTest {
 protected:
  [[nodiscard]] nlohmann::json profile(const std::string& settings, const std::string& flags = "",
                                       const std::string& build = "plain") const {
    const Finished finished = shell(
        settings + " pixbench profile --seconds 0.3 --worker \"$STAGES\"/pixbench-worker-stages-" +
        build + " " + flags);
    EXPECT_EQ(finished.status, 0) << finished.err;
    return fitting("pixbench-profile/profile.json", "profile.schema.json")["profiles"].at(0);
  }
};

TEST_F(ProfileTest, HoldsTheTimedCallsAndNothingElse) {
  for (const std::string settings : {"SLOWED=second", "SLOWED=second \"$STAGES\"/forbid perf"}) {
    const nlohmann::json found = profile(settings);
    EXPECT_EQ(found["variant"], "copy/test/stages");
    EXPECT_EQ(found["functions"].at(0)["name"], "stages::second_stage");
    EXPECT_THAT(found["lines"].at(0)["file"].get<std::string>(), HasSubstr("stages.cpp"));
    EXPECT_THAT(found.dump(), Not(HasSubstr("untimed_work")));
    double sum_s = 0;
    for (const nlohmann::json& function : found["functions"])
      sum_s += function["seconds"].get<double>();
    EXPECT_NEAR(sum_s / found["total_s"].get<double>(), 1, 0.2);
  }
  EXPECT_EQ(fitting("pixbench-profile/profile.json", "profile.schema.json")["sampler"], "timer");
}

TEST_F(ProfileTest, WritesStacksForSpeedscope) {
  const double total_s = profile("SLOWED=inlined")["total_s"];
  const auto file = nlohmann::json::parse(read("pixbench-profile/speedscope.json"));
  const nlohmann::json& sampled = file["profiles"].at(0);
  ASSERT_EQ(sampled["samples"].size(), sampled["weights"].size());
  std::map<std::string, double> seconds;
  for (std::size_t index = 0; index < sampled["samples"].size(); ++index) {
    const std::size_t frame = sampled["samples"][index].back();
    seconds[file["shared"]["frames"].at(frame)["name"]] += sampled["weights"][index].get<double>();
  }
  EXPECT_EQ(sampled["unit"], "seconds");
  EXPECT_GT(seconds["stages::inlined_stage"], 2 * seconds["stages::first_stage"]);
  EXPECT_LT(seconds["stages::inlined_stage"], total_s);
}

TEST_F(ProfileTest, CountsMemoryFaultsAndThreads) {
  const nlohmann::json faulting = profile("SLOWED=faults")["resources"];
  EXPECT_GE(faulting["page_faults"], (8 << 20) / 65536);
  EXPECT_GE(faulting["scratch_bytes"], 7 << 20);
  const nlohmann::json plain = profile("", "--threads 2");
  EXPECT_LT(plain["resources"]["page_faults"], 10);
  EXPECT_EQ(plain["thread_busy"].size(), 2U);
  EXPECT_EQ(profile("SLOWED=sleep")["functions"].at(0)["name"], "[waiting]");
  EXPECT_THAT(profile("SLOWED=thread")["functions"].dump(), HasSubstr("stages::threaded_stage"));
}

TEST_F(ProfileTest, AStrippedProgramGivesOffsetsAndAdvice) {
  const nlohmann::json found = profile("SLOWED=second", "", "plain-stripped");
  EXPECT_THAT(found["functions"].at(0)["name"].get<std::string>(),
              ContainsRegex("^pixbench-worker-stages-plain-stripped\\+0x[0-9a-f]+$"));
  EXPECT_THAT(found["notes"].dump(), HasSubstr("addr2line"));
}

TEST_F(ProfileTest, GivesNoProfileWithoutAPassedCheckOrWhereItIsForbidden) {
  EXPECT_EQ(shell("pixbench profile --worker $FAULTY invert/test/wrong_corner").status, 1);
  const auto file = fitting("pixbench-profile/profile.json", "profile.schema.json");
  EXPECT_EQ(file["profiles"].at(0)["status"], "wrong");
  expect_refused(
      "\"$STAGES\"/forbid all pixbench profile --worker \"$STAGES\"/pixbench-worker-stages-plain",
      "this system forbids profiling");
  expect_refused("pixbench profile --sampler guess", "sampler");
}

}  // namespace
}  // namespace pixbench::testing
