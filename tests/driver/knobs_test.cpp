#include <algorithm>

#include "tests/support/gates.h"

namespace pixbench::testing {
namespace {

class Knobs : public GateTest {
 protected:
  Knobs() {
    program = PIXBENCH_KNOB_WORKER;
    make_build("new", "");
  }

  [[nodiscard]] Finished pixbench(const std::string& arguments) const {
    return shell("pixbench " + arguments + " --worker new");
  }

  [[nodiscard]] double best_ms(const std::string& variant) const {
    return 1e3 * result_of(results(), "invert/test/" + variant)["best_s"].get<double>();
  }
};

TEST_F(Knobs, ARunSweepsThemAndRecordsWhatEachVariantUsed) {
  ASSERT_EQ(
      pixbench("run '*/tiled' '*/plain' --knob tile=16 --knob TILE=32 --knob order=columns").status,
      0);
  std::map<std::string, nlohmann::json> used;
  const nlohmann::json run = results();
  for (const nlohmann::json& result : run["results"]) {
    const std::string tile = result["knobs_asked"]["tile"];
    EXPECT_THAT(result["case"].get<std::string>(), HasSubstr("/order=columns/tile=" + tile));
    used[result["variant"].get<std::string>() + tile] = result;
  }
  ASSERT_EQ(used.size(), 4U);
  EXPECT_EQ(used["invert/test/plain16"]["knobs"], nlohmann::json::object());
  EXPECT_EQ(used["invert/test/tiled32"]["knobs"],
            (nlohmann::json{{"order", "columns"}, {"tile", "32"}}));
  EXPECT_NEAR(used["invert/test/tiled16"]["best_s"], 5e-3, 1e-6);
  EXPECT_NEAR(used["invert/test/tiled32"]["best_s"], 1e-3, 1e-6);
}

TEST_F(Knobs, AreListedAndAMistakeGetsTheValidOnes) {
  EXPECT_THAT(pixbench("list").out, HasSubstr("--knob tile: the side of a tile (8, 16, 32)"));
  expect_refused("pixbench run --worker new --knob tiles=8", "have stores, tile, order");
  expect_refused("pixbench run --worker new --knob tile=9", "it takes 8, 16, 32");
  expect_refused("pixbench run --worker new '*/plain' --knob tile=8", "have none");
  expect_refused("pixbench run --worker new --knob tile", "--knob takes NAME=VALUE");
}

TEST_F(Knobs, AVariantThatMisusesOneCrashesWithTheCause) {
  EXPECT_THAT(shell("MISTAKE=undeclared pixbench run '*/tiled' --worker new").out,
              HasSubstr("the knob unroll is not among the variant's knobs"));
  EXPECT_THAT(shell("MISTAKE=bad_default pixbench run '*/tiled' --worker new").out,
              HasSubstr("the default 7 is not among the values"));
}

TEST_F(Knobs, ACheckCoversEveryValueAndItsReplayNamesTheWrongOne) {
  EXPECT_EQ(pixbench("check '*/tiled' --size 9x9").status, 0);
  for (const std::string wrong : {"tile=16", "tile=32", "order=columns"}) {
    make_build("new", "", "WRONG=" + wrong);
    const Finished finished = pixbench("check '*/tiled' --size 9x9");
    EXPECT_EQ(finished.status, 1);
    EXPECT_THAT(finished.out, HasSubstr("--knob " + wrong));
  }
  EXPECT_EQ(pixbench("check '*/tiled' --size 9x9 --knob order=rows").status, 0);
}

TEST_F(Knobs, ATrialPicksTheFastestValueUnlessTheUserHasChosen) {
  ASSERT_EQ(pixbench("run '*/by_trial'").status, 0);
  EXPECT_EQ(results()["results"][0]["knobs"]["stores"], "streamed");
  ASSERT_EQ(
      shell("TRIAL_LOG=log pixbench run '*/by_trial' --worker new --knob stores=cached").status, 0);
  EXPECT_NEAR(best_ms("by_trial"), 2, 1e-3);
  EXPECT_FALSE(std::filesystem::exists(folder / "log"));
}

TEST_F(Knobs, AGateRunsATrialOnceButLeavesEachSideItsOwnRule) {
  ASSERT_EQ(shell("TRIAL_LOG=once pixbench run '*/by_trial' --worker new").status, 0);
  make_build("old", "", "TRIAL_LOG=old.log");
  make_build("new", "", "TRIAL_LOG=new.log USUAL_TILE=32");
  EXPECT_EQ(gate("'*/tiled' '*/by_trial'").status, 1);
  EXPECT_EQ(verdicts(), (Verdicts{{"by_trial", "same"}, {"tiled", "slower"}}));
  EXPECT_EQ(read("old.log"), read("once"));
  EXPECT_FALSE(std::filesystem::exists(folder / "new.log"));

  EXPECT_EQ(gate("'*/tiled' --knob tile=16").status, 0);
  EXPECT_EQ(gate("'*/tiled' --knob tile=16 --candidate-knob order=columns").status, 1);
  EXPECT_EQ(shell(gate_json()["verdicts"][0]["rerun"]).status, 1);
}

TEST_F(Knobs, TuneFindsACombinationThatNoSingleChangeLeadsToAndRunTakesIt) {
  const Finished finished = pixbench("tune invert/test/tiled");
  ASSERT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(finished.out, HasSubstr("order=columns tile=32, is 4.00 times as fast"));
  EXPECT_EQ(fitting("pixbench-tune/tune.json", "tune.schema.json")["candidates"].size(), 6U);
  EXPECT_EQ(fitting("pixbench-tune/tuning.json", "tuning.schema.json")["knobs"]["tile"], "32");

  const Finished tuned = pixbench("run '*/tiled' --size 20x20 --tuning pixbench-tune");
  EXPECT_THAT(tuned.err, Not(HasSubstr("another kind of machine")));
  EXPECT_NEAR(best_ms("tiled"), 1, 1e-3);
  ASSERT_EQ(pixbench("run '*/tiled' --tuning pixbench-tune/tuning.json --knob order=rows").status,
            0);
  EXPECT_NEAR(best_ms("tiled"), 6, 1e-3);
}

TEST_F(Knobs, TuneNeverCrownsAWrongValueAndResumes) {
  make_build("new", "", "WRONG=tile=32");
  ASSERT_EQ(pixbench("tune '*/tiled' --candidates 2").status, 0);
  ASSERT_EQ(pixbench("tune '*/tiled' --resume").status, 0);
  EXPECT_EQ(fitting("pixbench-tune/tuning.json", "tuning.schema.json")["knobs"],
            (nlohmann::json{{"order", "rows"}, {"tile", "16"}}));
  EXPECT_EQ(fitting("pixbench-tune/tune.json", "tune.schema.json")["candidates"].size(), 6U);
  expect_refused("pixbench tune invert --worker new", "one variant with knobs");
  expect_refused("pixbench tune '*/tiled' --worker new --strategy random", "for Halide schedules");
}

TEST_F(Knobs, AnOldOrForeignTuningIsUsedAsFarAsItCanBe) {
  write("old.json", R"({"format": 1, "processor": "Z80", "variant": "invert/test/tiled",
                        "type": "u8", "knobs": {"tile": 16, "gone": "1", "order": "spiral"}})");
  const Finished finished = pixbench("run '*/tiled' --tuning old.json");
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.err, AllOf(HasSubstr("another kind of machine"), HasSubstr("no such knob"),
                                  HasSubstr("no such value")));
  EXPECT_NEAR(best_ms("tiled"), 3, 1e-3);
  EXPECT_THAT(pixbench("run '*/plain' --tuning old.json").err, HasSubstr("old.json is ignored"));
  expect_refused("pixbench run --worker new --tuning pixbench-results/results.json",
                 "is not a tuning file");
}

TEST_F(Knobs, AHistoryKeepsTunedResultsApart) {
  write("tuning.json", R"({"format": 1, "variant": "invert/test/tiled", "type": "u8",
                           "knobs": {"tile": 32}})");
  ASSERT_EQ(pixbench("run '*/tiled' --store store").status, 0);
  ASSERT_EQ(pixbench("run '*/tiled' --tuning tuning.json --store store").status, 0);
  EXPECT_EQ(results()["results"][0]["knobs_given"], (nlohmann::json{{"tile", "32"}}));
  EXPECT_THAT(shell("pixbench history show --store store").out, HasSubstr("tuned to tile=32"));
}

TEST_F(Knobs, TuneLeavesOutAKnobThatTheCaseDoesNotRead) {
  make_build("new", "", "UNREAD=order");
  ASSERT_EQ(pixbench("tune '*/tiled'").status, 0);
  EXPECT_EQ(fitting("pixbench-tune/tuning.json", "tuning.schema.json")["knobs"],
            (nlohmann::json{{"tile", "16"}}));
}

TEST_F(Knobs, AnInstalledPeerReplacesAMissingOne) {
  make_build("other", "", "INSTALLED=1");
  EXPECT_EQ(shell("pixbench run '*/absent/*' --worker new --worker other").status, 0);
  EXPECT_EQ(shell("pixbench run '*/absent/*' --worker other --worker new").status, 0);
}

TEST_F(Knobs, TheReportsCallATieAndALoss) {
  const Finished finished = pixbench("run '*/tiled' '*/plain'");
  EXPECT_THAT(finished.out,
              ContainsRegex("test/tiled[^\n]*tie for fastest\n +test/plain[^\n]*tie"));
  EXPECT_THAT(
      pixbench("run '*/tiled' '*/other/*'").out,
      AllOf(HasSubstr("test/tiled is 0.500 times as fast as the best peer, other/peer: a loss"),
            Not(HasSubstr("tie for"))));
  EXPECT_THAT(read("pixbench-results/report.html"), HasSubstr("a loss</strong>"));
}

TEST_F(Knobs, AMissingPeerIsASkipThatFailsOnlyARequirementOfItsOwn) {
  const Finished finished = pixbench("run '*/absent/*'");
  EXPECT_EQ(finished.status, 77);
  EXPECT_THAT(finished.out, HasSubstr("libabsent is missing; install it"));
  EXPECT_EQ(pixbench("run --require invert").status, 0);
  EXPECT_EQ(pixbench("run --require '*/absent/*'").status, 1);
}

}  // namespace
}  // namespace pixbench::testing
