// Series, steps and chains.

#include <random>

#include "tests/support/histories.h"

namespace pixbench::testing {
namespace {

TEST_F(HistoryTest, MarksAChangeOfTimingMethodAndFindsStepsOnlyWithinOne) {
  for (int commit = 0; commit < 30; ++commit) {
    Result result = timed("cpu/a", commit < 10 ? 1 : (commit < 20 ? 2 : 2.5));
    if (commit >= 10) result.measured.timing_method = TimingMethod::switched_inputs;
    keep(run_at(commit, {result}));
  }
  const nlohmann::json found = series().at(0);
  EXPECT_EQ(found["points"].size(), 30U);
  ASSERT_EQ(found["marks"].size(), 1U);
  EXPECT_EQ(found["marks"][0]["commit"], "c10");
  EXPECT_EQ(found["marks"][0]["text"], "timing method: repeated_input → switched_inputs");
  ASSERT_EQ(found["steps"].size(), 1U);
  EXPECT_EQ(found["steps"][0]["commit"], "c20");
  EXPECT_THAT(shell("pixbench history show --store store").out,
              HasSubstr("The timing method of 1 series changed"));
}

TEST_F(HistoryTest, NamesAStepItsCommitsAndTheGateThatConfirmsIt) {
  for (int commit = 0; commit < 20; ++commit) {
    pixbench::Run run =
        run_at(commit, {timed("cpu/a", commit == 4 ? 9 : (commit < 12 ? 1 : 1.25))});
    if (commit >= 12) run.workers["cpu"].libraries["halide"] = "22";
    keep(run);
  }
  const nlohmann::json found = series().at(0);
  ASSERT_EQ(found["points"].size(), 20U);
  EXPECT_EQ(found["points"][19]["commit"], "c19");
  ASSERT_EQ(found["steps"].size(), 1U);
  EXPECT_EQ(found["steps"][0]["commit"], "c12");
  EXPECT_EQ(found["steps"][0]["ratio"], 1.25);
  EXPECT_EQ(found["steps"][0]["confirm"],
            "git switch --detach c12 && pixbench gate --base-rev c11 --build 'YOUR BUILD COMMAND' "
            "blur/cpu/a --type u8 --size 100x100x1 "
            "--set radius=3 --dataset scene --threads all");
  EXPECT_EQ(
      found["steps"][0]["bisect"],
      "pixbench bisect c11 c12 --build 'YOUR BUILD COMMAND' blur/cpu/a --type u8 --size 100x100x1 "
      "--set radius=3 --dataset scene --threads all");
  EXPECT_THAT(shell("pixbench history show --store store").out,
              AllOf(HasSubstr("last good c11, first bad c12"), HasSubstr("halide: 21 → 22")));
}

TEST_F(HistoryTest, WhatChangesTheMeasurementStartsANewSeries) {
  const std::vector<void (*)(pixbench::Run&)> changes{
      [](pixbench::Run&) {}, [](pixbench::Run& run) { run.machine.id = "second"; },
      [](pixbench::Run& run) { run.source.branch = "other"; },
      [](pixbench::Run& run) { run.results[0].revision = 2; },
      [](pixbench::Run& run) { run.results[0].input_hash = "other"; },
      [](pixbench::Run& run) { run.results[0].cache = "cold"; },
      [](pixbench::Run& run) {
        run.results[0].params["added"] = 1, run.results[0].changed_params.emplace_back("added");
      },
      // This is the only change that does not start a new series.
      [](pixbench::Run& run) { run.results[0].params["added"] = 0; }};
  for (int commit = 0; commit < std::ssize(changes); ++commit) {
    pixbench::Run run = run_at(commit, {timed("cpu/a", 1)});
    changes[commit](run);
    keep(run);
  }
  const nlohmann::json found = series();
  EXPECT_EQ(found.size(), changes.size() - 1);
  EXPECT_EQ(found[0]["points"].size(), 2U);
}

TEST_F(HistoryTest, ChainedGatesShowWhatEachLetPass) {
  keep_gate(0, 1, 1);
  for (int commit = 5; commit < 15; ++commit) keep_gate(commit, commit + 1, 1.01);
  keep_gate(15, 15, 2);
  keep_gate(15, 16, 1);
  keep_gate(20, 21, 1);
  const nlohmann::json found = series().at(0);
  ASSERT_EQ(found["chain"].size(), 13U);
  EXPECT_EQ(found["chain"][1]["starts_chain"], true);
  EXPECT_EQ(found["chain"][2]["starts_chain"], false);
  EXPECT_NEAR(found["chain"][10]["chained_ratio"].get<double>(), 1.1046, 1e-4);
  // The interval adds ten margins in quadrature, each of 2.447 standard errors.
  EXPECT_NEAR(found["chain"][10]["chained_interval"][0].get<double>(), 1.0793, 1e-4);
  EXPECT_EQ(found["creeps"].at(0)["gates"], 10);
  EXPECT_THAT(found["creeps"].at(0)["confirm"].get<std::string>(),
              HasSubstr("c15 && pixbench gate --base-rev c5 "));
}

TEST_F(HistoryTest, ARealGateJoinsTheSeriesOfRealRunsAndItsCommandWorks) {
  make_build("old", "a=1");
  make_build("new", "a=2");
  const nlohmann::json found = series(R"(
    pixbench run invert/test --worker old --store store --commit c1 --branch main
    pixbench gate --base old --candidate new --store unchained
    sed -Ei 's/"dirty": true/"dirty": false/; s/"commit": .*/"commit": "c1",/' pixbench-gate/gate.json
    pixbench history add pixbench-gate --store store --commit c2 --branch main;)");
  EXPECT_EQ(shell("ls -A unchained | wc -l").out, "1\n");
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0]["points"].size(), 1U);
  const std::string command = found[0]["creeps"].at(0)["confirm"];
  const std::string start =
      "git switch --detach c2 && pixbench gate --base-rev c1 --build 'YOUR BUILD COMMAND' ";
  ASSERT_THAT(command, ::testing::StartsWith(start));
  EXPECT_EQ(gate(command.substr(start.size())).status, 1);
  EXPECT_EQ(gate_json()["verdicts"].at(0)["input_hash"], found[0]["input_hash"]);
}

TEST_F(HistoryTest, RepeatsOfACommitOrAJobAreNoEvidenceOfAStep) {
  std::mt19937_64 random(1);
  std::normal_distribution noise;
  for (int commit = 0; commit < 15; ++commit) {
    const double luck = commit == 14 ? 1.5 : 1 + 0.04 * noise(random);
    for (int repeat = 0; repeat < 4; ++repeat) {
      pixbench::Run run = run_at(commit, {timed("cpu/a", luck * (1 + 0.002 * noise(random)))});
      run.started = timestamp_text(1'900'000'000 + 86'400 * commit + 60 * repeat);
      keep(run);
      run.source = {.branch = "without commits"};
      run.machine.id = "second";
      keep(run);
    }
  }
  EXPECT_THAT(findings(), ::testing::UnorderedElementsAre("unconfirmed standing c14 1",
                                                          "unconfirmed standing none 1"));
  EXPECT_EQ(series().at(0)["points"].size(), 60U);
  EXPECT_EQ(check().status, 0);
}

TEST_F(HistoryTest, AncestryOrdersCommitsWhateverTheirDates) {
  for (int commit = 1; commit <= 20; ++commit) {
    pixbench::Run run = run_at(commit, {timed("cpu/a", commit < 11 ? 1 : 1.3)});
    // A rebase gave most of them one date, and two clocks were wrong.
    if (commit > 4) run.source.commit_time = timestamp_text(1'800'100'000);
    if (commit == 2) run.source.commit_time = timestamp_text(1'990'000'000);
    if (commit == 15) run.source.commit_time = timestamp_text(1'000'000'000);
    if (commit != 4) run.source.parents = {fmt::format("c{}", commit - 1)};
    keep(run);
  }
  EXPECT_THAT(findings(), ElementsAre("regression standing c11 1"));
  const nlohmann::json points = series().at(0)["points"];
  for (int i = 0; i < 20; ++i) EXPECT_EQ(points[i]["commit"], fmt::format("c{}", i + 1));
}

TEST_F(HistoryTest, GatesOrderCommitsThatRecordNoParents) {
  for (int commit = 1; commit <= 12; ++commit) {
    // The dates run backwards.
    pixbench::Run run = run_at(-commit, {timed("cpu/a", commit < 7 ? 1 : 1.3)});
    keep(run);
    keep_gate(1 - commit, -commit, commit == 7 ? 1.3 : 1);
  }
  EXPECT_THAT(findings(), ElementsAre("regression standing c-7 1"));
  EXPECT_THAT(
      shell("pixbench history show --store store").out,
      AllOf(HasSubstr("first bad c-7. The paired ratios of 1 gate"), HasSubstr("12     0")));
}

TEST_F(HistoryTest, CommitsThatWereRebasedAwayMakeNoStep) {
  // The commits from 11 to 20 were rebased onto 10, as those from 21 to 30.
  for (int commit = 1; commit <= 30; ++commit) {
    pixbench::Run run =
        run_at(commit, {timed("cpu/a", commit > 10 && (commit - 1) % 10 >= 5 ? 2 : 1)});
    run.source.parents = {fmt::format("c{}", commit == 21 ? 10 : commit - 1)};
    keep(run);
  }
  EXPECT_THAT(findings(), ElementsAre("regression standing c26 1"));
  EXPECT_EQ(series().at(0)["points"].at(15)["abandoned"], true);
}

TEST_F(HistoryTest, AShortHashIsTheCommitThatItAbbreviates) {
  const std::string hash(40, 'a');
  for (int run = 0; run < 2; ++run) {
    pixbench::Run each = run_at(run, {timed("cpu/a", 1)});
    each.source.commit = hash.substr(0, run == 0 ? 40 : 8);
    each.source.branch = run == 0 ? "main" : "heads/main";
    keep(each);
  }
  EXPECT_EQ(series().at(0)["points"].at(1)["commit"], hash);
}

TEST_F(HistoryTest, ABuildRecordsItsParentsAndItsPlainBranch) {
  const Finished made = shell(R"(set -e
    export GIT_AUTHOR_NAME=t GIT_AUTHOR_EMAIL=t@invalid GIT_COMMITTER_NAME=t GIT_COMMITTER_EMAIL=t@invalid
    git init -q -b main whole; git -C whole commit -q --allow-empty -m one; git -C whole tag main
    git -C whole commit -q --allow-empty -m $'two\n\nparent 1234'; git -C whole rev-parse HEAD^
    git clone -q --depth 1 "file://$PWD/whole" shallow; git -C shallow tag main
    )" PIXBENCH_CMAKE " -Drepository=shallow -Doutput=$PWD/facts.h -P " PIXBENCH_SOURCE
                              "/cmake/WriteSourceFacts.cmake");
  ASSERT_EQ(made.status, 0) << made.err;
  EXPECT_THAT(read("facts.h"), AllOf(HasSubstr(", \"main\", "),
                                     HasSubstr("PARENTS \"" + made.out.substr(0, 40) + "\"\n")));
  expect_refused("cd whole; pixbench gate --base-rev main --build true", "heads/main or tags/main");
}

}  // namespace
}  // namespace pixbench::testing
