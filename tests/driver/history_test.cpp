#include <filesystem>

#include <fmt/format.h>

#include "harness/base/timestamp.h"
#include "harness/model/record.h"
#include "tests/support/gates.h"
#include "tests/support/made_up_runs.h"

namespace pixbench::testing {
namespace {

class HistoryTest : public GateTest {
 protected:
  HistoryTest() { std::filesystem::create_directory(folder / "files"); }

  /// Each commit is an hour newer than the previous one, but was measured earlier.
  static pixbench::Run run_at(int commit, std::vector<Result> results) {
    pixbench::Run run = run_with(std::move(results));
    run.source.commit = fmt::format("c{}", commit);
    run.source.commit_time = timestamp_text(1'800'000'000 + 3600 * commit);
    run.started = timestamp_text(1'900'000'000 - commit);
    return run;
  }

  template <class AnyRecord>
  void keep(const AnyRecord& record) {
    write_record(folder / "files" / fmt::format("{}.json", kept_++), record);
  }

  void keep_gate(int base, int candidate, double ratio) {
    keep(Gate{.metadata = run_at(candidate, {}),
              .base_source = run_at(base, {}).source,
              .verdicts = {{.subject = timed("cpu/a", 1),
                            .base_variant = "blur/cpu/a",
                            .kind = VerdictKind::same,
                            .ratio = ratio,
                            .interval = {{ratio - 0.01, ratio + 0.01}},
                            .standard_error = 0.003,
                            .pairs = std::vector<PairTimes>(9, {ratio, 1, 1})}}});
  }

  [[nodiscard]] nlohmann::json series(
      const std::string& before = "pixbench history add files/* --store store &&") const {
    const Finished shown =
        shell(before + " pixbench history show --store store --json >shown.json");
    EXPECT_EQ(shown.status, 0) << shown.err;
    return fitting("shown.json", "history.schema.json")["series"];
  }

 private:
  int kept_ = 0;
};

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
            "git switch --detach c12 && scripts/gate c11 blur/cpu/a --type u8 --size 100x100x1 "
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
              HasSubstr("c15 && scripts/gate c5 "));
}

TEST_F(HistoryTest, ARunStoresItselfWithoutPictures) {
  const Finished ran = shell(
      "pixbench run sobel/reference --type u8 --size 32x32 --store store --commit abc --branch "
      "trunk --machine 'big box'");
  EXPECT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(shell("pixbench history add pixbench-results --store store --commit abc --branch "
                    "trunk --machine 'big box'")
                  .err,
              HasSubstr("already stored"));
  EXPECT_THAT(shell("cat store/*").out, Not(HasSubstr("thumbnails")));
  EXPECT_EQ(results("store/" + shell("cd store; printf %s *").out)["source"]["commit"], "abc");
  const nlohmann::json found = series("").at(0);
  EXPECT_EQ(found["machine"], "big box");
  EXPECT_EQ(found["branch"], "trunk");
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
  const std::string start = "git switch --detach c2 && scripts/gate c1 ";
  ASSERT_THAT(command, ::testing::StartsWith(start));
  EXPECT_EQ(gate(command.substr(start.size())).status, 1);
  EXPECT_EQ(gate_json()["verdicts"].at(0)["input_hash"], found[0]["input_hash"]);
}

TEST_F(HistoryTest, WritersNeitherConflictNorLeaveHalfAFile) {
  keep(run_at(0, std::vector(200, timed("cpu/a", 1))));
  const nlohmann::json found = series(R"(
    for n in {1..20}; do pixbench history add files/* --store store --commit "n$n" & done; wait
    for n in {0..19}; do timeout -s KILL 0.0$(printf %02d $((4 * n + 1))) pixbench history add files/* --store store --branch killed --commit "k$n"; done
    printf '{"format": 1, "res' >store/.half.json.0.tmp;)");
  for (const nlohmann::json& each : found)
    EXPECT_TRUE(each["branch"] == "killed" || each["points"].size() == 4000);
  EXPECT_THAT(read("shown.json"),
              AllOf(HasSubstr(R"("unread":[])"), HasSubstr(R"("branch":"main")")));
}

TEST_F(HistoryTest, DamagedFilesAreReportedAndTheRestShows) {
  for (int commit = 0; commit < 4; ++commit) keep(run_at(commit, {timed("cpu/a", 1)}));
  const nlohmann::json found = series(R"(
    pixbench history add files/* --store store; stored=(store/*)
    truncate -s 100 "${stored[0]}"; sed -i s/2.0,1.0/2.0,1.5/ "${stored[1]}"
    echo '{"format": 2}' >store/newer.json; echo notes >store/README;)");
  EXPECT_EQ(found.at(0)["points"].size(), 2U);
  const Finished reported = shell("pixbench report --store store");
  EXPECT_EQ(reported.status, 0);
  for (const std::string& text : {reported.err, read("pixbench-site/index.html")})
    EXPECT_THAT(text,
                AllOf(HasSubstr("line 1, column 101"), HasSubstr("has changed"),
                      HasSubstr("newer.json"), HasSubstr("upgrade"), Not(HasSubstr("README"))));
  EXPECT_EQ(series().at(0)["points"].size(), 4U);
}

TEST_F(HistoryTest, TakesGoogleBenchmarkFilesAsUnchecked) {
  write(
      "theirs.json",
      "\xef\xbb\xbf"
      R"({"context": {"date": "2027-01-05 10:00:00", "host_name": "private", "executable": "/home/private/x"},
      "benchmarks": [{"name": "a/8", "real_time": 2, "time_unit": "ms", "rate": NaN}, {"name": "b", "error_occurred": true, "real_time": 0}]})");
  const nlohmann::json found = series(
      "pixbench history add theirs.json --store store --commit c1 --commit-time '2027-01-05 "
      "11:00:00 +0100' &&");
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0]["name"], "a/8");
  EXPECT_EQ(found[0]["checked"], false);
  EXPECT_EQ(found[0]["points"],
            nlohmann::json::parse(
                R"([{"commit": "c1", "time": "2027-01-05T10:00:00Z", "best_s": 0.002,
                     "timing_method": "repeated_input"}])"));
  EXPECT_THAT(shell("cat store/*").out, Not(HasSubstr("private")));
  EXPECT_EQ(shell("pixbench report theirs.json").status, 0);
  EXPECT_THAT(read("report.html"),
              AllOf(HasSubstr("unchecked"), Not(HasSubstr("passed its check"))));
}

TEST_F(HistoryTest, RefusesBadInputAndThenStoresNothing) {
  keep(run_at(0, {timed("cpu/a", 1)}));
  write("cut.json", "{\n \"format\": 1,\n \"results\": [{\"ca");
  expect_refused("pixbench history add files/* cut.json --store store",
                 "cut.json: it is cut off, or not JSON in UTF-8, at line 3");
  expect_refused("pixbench history add files/* --store store --commit-time yesterday", "ISO 8601");
  expect_refused("pixbench history show --store store", "the store store: No such file");
  expect_refused("pixbench history add files/*", "needs --store");
  expect_refused("pixbench history add files/* --store cut.json", "cut.json");
  expect_refused("pixbench history", "history show");
  expect_refused("pixbench compare files/0.json --json >/dev/full", "standard output");
  expect_refused("pixbench run --branch main", "no --store");
  expect_refused("pixbench report", "either files or --store");
  expect_refused("pixbench report --store files --commit-url 'javascript:{}'", "web address");
}

TEST_F(HistoryTest, TwoJobsKeepOneStoreOnABranch) {
  keep(run_at(0, {timed("cpu/a", 1)}));
  const nlohmann::json found = series("branch=" PIXBENCH_SOURCE R"(/scripts/store-branch; set -e
    git init -q --bare remote
    for job in a b c; do git clone -q remote $job; done
    for job in a b; do (cd $job; $branch open store; pixbench history add ../files/* --store store --commit $job); done
    for job in a b; do (cd $job; $branch push store); done
    (cd c; $branch open ../store);)");
  EXPECT_EQ(found.at(0)["points"].size(), 2U);
  expect_refused("cd c; git worktree add -q --detach ../mine FETCH_HEAD; " PIXBENCH_SOURCE
                 "/scripts/store-branch push ../mine",
                 "was not made by");
}

}  // namespace
}  // namespace pixbench::testing
