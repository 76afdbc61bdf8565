// What a history reports first, and when it raises the alarm.

#include "tests/support/histories.h"

namespace pixbench::testing {
namespace {

class AlarmTest : public HistoryTest {
 protected:
  /// Acknowledges the first finding that `findings` last saw.
  void acknowledge(const std::string& flags = "--reason known") const {
    const std::string id = nlohmann::json::parse(read("shown.json"))["findings"].at(0)["id"];
    const Finished done =
        shell(fmt::format("pixbench history acknowledge {} --store store {}", id, flags));
    EXPECT_EQ(done.status, 0) << done.err;
  }

  /// From commit 6 on, the tuned variants, the reference and the floor each take these times.
  void keep_machine(double tuned, double other_tuned, double reference, double floor) {
    for (int commit = 0; commit < 12; ++commit) {
      const auto at = [&](double time) { return commit < 6 ? 1 : time; };
      std::vector<Result> all{timed("cpu/a", at(tuned)), timed("cpu/b", at(other_tuned)),
                              timed("reference/naive", at(reference))};
      all.back().role = "reference";
      for (Result& result : all) result.floor_s = at(floor) / 10;
      keep(run_at(commit, all));
    }
  }
};

TEST_F(AlarmTest, FailuresComeFirstThenWhatIsMissingThenRegressions) {
  for (int commit = 0; commit < 16; ++commit) {
    const double time = commit < 8 ? 1 : 3;
    std::vector<Result> all{timed("cpu/a", time), timed("cpu/b", time), failing("cpu/never"),
                            timed("cpu/mended", commit >= 5 && commit < 11 ? 2 : 1)};
    if (commit < 10) all.push_back(timed("cpu/gone", time));
    if (commit == 15) all[3] = failing("cpu/mended");
    keep(run_at(commit, all));
  }
  EXPECT_THAT(findings(), ElementsAre("failure standing c15 1", "failure standing c0 1",
                                      "unmeasured standing c9 1", "regression standing c8 2",
                                      "improvement standing c11 1", "regression recovered c5 1"));
  const std::string shown = shell("pixbench history show --store store").out;
  EXPECT_THAT(shown, AllOf(::testing::StartsWith("History: 2 series failing"),
                           HasSubstr("wrong: one pixel differs"), HasSubstr("never passed"),
                           HasSubstr("not measured"), Not(HasSubstr("since recovered"))));
  EXPECT_EQ(check().status, 1);
  EXPECT_THAT(read("pixbench-history/junit.xml"), HasSubstr(R"(tests="5" failures="4")"));
  EXPECT_THAT(read("pixbench-history/summary.md"), HasSubstr("#### Failing now"));
  EXPECT_EQ(check("blur/cpu/gone").status, 0);
}

TEST_F(AlarmTest, AFailureStandsUntilItPassesAndNoOtherSelectionClearsIt) {
  keep(run_at(0, {timed("cpu/a", 1), timed("cpu/b", 1)}));
  Result crashed = failing("cpu/a", Status::crashed);
  crashed.input_hash.clear();
  keep(run_at(1, {crashed, timed("cpu/b", 1)}));
  pixbench::Run other = run_at(2, {timed("cpu/b", 1)});
  other.command = {"pixbench", "run", "blur/cpu/b"};
  keep(other);
  EXPECT_THAT(findings(), ElementsAre("failure standing c1 1"));
  EXPECT_EQ(series().at(0)["failures"].size(), 1U);
  keep_gate(2, 3, 1);
  EXPECT_THAT(findings(), ElementsAre());
  keep_gate(3, 4, 1, VerdictKind::failed);
  EXPECT_THAT(findings(), ElementsAre("failure standing c4 1"));
}

TEST_F(AlarmTest, AWeeklyJobIsNotMissingAmongNightlyOnes) {
  for (int commit = 0; commit < 20; ++commit) {
    keep(run_at(commit, {timed("cpu/a", 1)}));
    if (commit % 7 == 0) keep(run_at(commit, {timed("cpu/weekly", 1)}));
  }
  EXPECT_THAT(findings(), ElementsAre());
  keep_times(20, {1, 1, 1});
  EXPECT_THAT(findings(), ElementsAre("unmeasured standing c14 1"));
}

TEST_F(AlarmTest, TooFewRunsAreNotCalledNone) {
  keep_times(0, {1, 1, 3});
  EXPECT_THAT(findings(), ElementsAre());
  const Finished checked = check();
  EXPECT_EQ(checked.status, 0);
  EXPECT_THAT(checked.out,
              AllOf(HasSubstr("too few runs to tell"), Not(HasSubstr("no regression"))));
  EXPECT_THAT(read("pixbench-history/junit.xml"), HasSubstr(R"(skipped="1")"));
}

TEST_F(AlarmTest, AMoveOfEverythingPointsAtTheMachine) {
  keep_machine(1.3, 4, 1.25, 1.2);
  EXPECT_THAT(findings(), ElementsAre("regression standing c6 1", "machine standing c6 2"));
  EXPECT_EQ(check("blur/cpu/a").status, 0);
  EXPECT_EQ(check("blur/cpu/b").status, 1);
}

TEST_F(AlarmTest, AMoveThatSparesTheFloorPointsAtTheCommit) {
  keep_machine(1.3, 1.3, 1.3, 1);
  EXPECT_THAT(findings(), ElementsAre("regression standing c6 3"));
}

TEST_F(AlarmTest, BusyRunsAreMarkedAndRaiseNoAlarmAlone) {
  for (int commit = 0; commit < 9; ++commit) {
    pixbench::Run run = run_at(commit, {timed("cpu/a", commit < 6 ? 1 : 2)});
    if (commit >= 6) run.warnings = {"the machine is busy: other work took 90% of the CPUs"};
    keep(run);
  }
  EXPECT_THAT(findings(), ElementsAre("machine standing c6 1"));
  EXPECT_THAT(shell("pixbench history show --store store").out, HasSubstr("2.00 s (busy)"));
  keep_times(9, {2});
  EXPECT_THAT(findings(), ElementsAre("regression standing c6 1"));
}

TEST_F(AlarmTest, GatesDismissAStepOrAcceptIt) {
  keep_times(0, {1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 3});
  keep_gate(4, 5, 1);
  keep_gate(9, 10, 1.5, VerdictKind::accepted);
  EXPECT_THAT(findings(),
              ElementsAre("regression acknowledged c10 1", "regression dismissed c5 1"));
  EXPECT_EQ(check().status, 0);
}

TEST_F(AlarmTest, AnAcknowledgementCoversOneRegressionAndItsTextStaysText) {
  keep_times(0, {1, 1, 1, 1, 1, 2, 2, 2});
  EXPECT_THAT(findings(), ElementsAre("regression standing c5 1"));
  acknowledge("--reason $'</script><b>\\e[2J ``` @all\\n# big'");
  const Finished checked = check();
  EXPECT_EQ(checked.status, 0);
  EXPECT_THAT(checked.out, AllOf(HasSubstr("Acknowledged: </script>"), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(read("pixbench-history/summary.md"), HasSubstr("@all\n  # big\n  ````\n"));
  EXPECT_THAT(
      shell("pixbench report --store store; cat pixbench-site/* pixbench-history/junit.xml").out,
      AllOf(HasSubstr("@all"), Not(HasSubstr("</script><b>"))));
  keep_times(8, {2, 2, 3, 3, 3});
  EXPECT_THAT(findings(), ElementsAre("regression standing c10 1", "regression acknowledged c5 1"));
  expect_refused("pixbench history acknowledge 123 --reason x --store store",
                 "unknown standing finding");
  expect_refused("pixbench history acknowledge 123 --reason ' ' --store store", "needs --reason");
}

TEST_F(AlarmTest, AnAcknowledgedFailureStandsAgainIfItChangesOrComesBack) {
  keep(run_at(0, {failing("cpu/a", Status::timeout)}));
  EXPECT_THAT(findings(), ElementsAre("failure standing c0 1"));
  acknowledge();
  keep(run_at(1, {failing("cpu/a", Status::timeout)}));
  EXPECT_THAT(findings(), ElementsAre("failure acknowledged c0 1"));
  keep(run_at(2, {failing("cpu/a")}));
  EXPECT_THAT(findings(), ElementsAre("failure standing c0 1"));
  keep_times(3, {1});
  keep(run_at(4, {failing("cpu/a", Status::timeout)}));
  EXPECT_THAT(findings(), ElementsAre("failure standing c4 1"));
}

TEST_F(AlarmTest, FiltersPickSeriesAndAMisspeltOneIsAnError) {
  keep_times(0, {1, 1, 1, 1, 1, 2, 2, 2, 2, 2});
  pixbench::Run other = run_at(20, {failing("cpu/b")});
  other.source.branch = "topic";
  other.machine.name = "big";
  keep(other);
  EXPECT_THAT(findings("--branch main"), ElementsAre("regression standing c5 1"));
  EXPECT_THAT(findings("--machine big"), ElementsAre("failure standing c20 1"));
  EXPECT_EQ(check("--branch main --since c5").status, 1);
  EXPECT_EQ(check("--branch main --since c6").status, 0);
  EXPECT_EQ(check("blur/cpu/a --since " + timestamp_text(1'800'000'000 + 3600 * 6)).status, 0);
  EXPECT_THAT(shell("pixbench report --store store '*/b'; cat pixbench-site/*").out,
              AllOf(HasSubstr("blur/cpu/b"), Not(HasSubstr("blur/cpu/a"))));
  for (const char* flags : {"--branch mian", "--machine small", "bulr"})
    expect_refused(fmt::format("pixbench history check --store store {}", flags), "unknown stored");
  expect_refused("pixbench history check --store store --since never", "takes a date");
  expect_refused("pixbench history check --store store --branch main --machine big", "together");
}

TEST_F(AlarmTest, ARenamedVariantJoinsItsOldSeries) {
  for (int commit = 0; commit < 10; ++commit)
    keep(run_at(commit,
                {commit < 5 ? timed("cpu/old", 1) : timed("cpu/new", 2), timed("cpu/b", 1)}));
  EXPECT_THAT(findings(), ElementsAre("unmeasured standing c4 1"));
  expect_refused("pixbench history rename blur/cpu/old blur/cpu/b --store store",
                 "one run has both");
  EXPECT_EQ(shell("pixbench history rename blur/cpu/old blur/cpu/new --store store").status, 0);
  EXPECT_THAT(findings(), ElementsAre("regression standing c5 1"));
  expect_refused("pixbench history rename blur/cpu/new blur/cpu/old --store store",
                 "unknown stored");
}

TEST_F(AlarmTest, ARiseThatHasNotComeToRestIsARegression) {
  keep_times(0, {1, 1, 1, 1, 1, 1, 1, 1, 1.06, 1.12, 1.19, 1.26, 1.34, 1.42});
  EXPECT_THAT(findings(), ElementsAre("regression standing c8 1"));
}

TEST_F(AlarmTest, AGateOverAnOldRecoveryDoesNotHideANewRegression) {
  keep_times(0, {1, 1, 1, 1, 1, 1.4, 1.4, 1.4, 1.4, 1.4, 1, 1, 1, 1, 1, 1.5, 1.5, 1.5});
  keep_gate(2, 17, 1.5);
  EXPECT_THAT(findings(), ElementsAre("regression standing c15 1", "improvement standing c10 1",
                                      "regression recovered c5 1"));
}

TEST_F(AlarmTest, StoredTimesShowAMendThatWasNotGated) {
  keep_times(0, {1, 1, 1, 1, 1, 1.3, 1, 1, 1, 1, 1});
  keep_gate(4, 5, 1.3);
  EXPECT_THAT(findings(), ElementsAre("regression recovered c5 1"));
}

TEST_F(AlarmTest, NeitherAStrayCommitNorAnotherSeedNorAnEditClearsAnything) {
  for (int commit = 1; commit < 12; ++commit) {
    pixbench::Run run = run_at(commit, {timed("cpu/a", commit < 6 ? 1 : 2)});
    run.source.parents = {fmt::format("c{}", commit == 11 ? 2 : commit - 1)};
    if (commit == 11) run.results.push_back(failing("cpu/b"));
    keep(run);
  }
  pixbench::Run edited = run_at(11, {timed("cpu/b", 1)});
  edited.source.dirty = true;
  edited.started = timestamp_text(1'950'000'000);
  keep(edited);
  pixbench::Run reseeded = run_at(12, {timed("cpu/a", 1), timed("cpu/b", 1)});
  reseeded.seed = 2;
  for (Result& result : reseeded.results) result.input_hash = "other";
  keep(reseeded);
  EXPECT_THAT(findings(),
              ::testing::IsSupersetOf({"failure standing c11 1", "regression standing c6 1"}));
}

TEST_F(AlarmTest, CommandsUseTheWorkersAndImagesOfTheRun) {
  for (int commit = 0; commit < 8; ++commit) {
    pixbench::Run run = run_at(commit, {timed("cpu/a", commit < 4 ? 1 : 2)});
    run.results[0].dataset = "cat.png";
    run.command = {"pixbench", "run", "--worker", "out/bin", "--image=data/cat.png"};
    keep(run);
  }
  EXPECT_THAT(findings(), ElementsAre("regression standing c4 1"));
  EXPECT_THAT(
      check("--build 'make all'").out,
      AllOf(HasSubstr("gate --base-rev c3 --build 'make all' --candidate out/bin blur/cpu/a"),
            HasSubstr("--image data/cat.png")));
}

}  // namespace
}  // namespace pixbench::testing
