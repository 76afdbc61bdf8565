// A store counts each measurement once, and loses none.

#include <algorithm>
#include <random>

#include <fmt/ranges.h>

#include "tests/support/histories.h"

namespace pixbench::testing {
namespace {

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

TEST_F(HistoryTest, WritersNeitherConflictNorLeaveHalfAFile) {
  for (int commit = 0; commit < 40; ++commit)
    keep(run_at(commit, std::vector(200, timed("cpu/a", 1))));
  const nlohmann::json found = series(R"(
    for n in {1..20}; do pixbench history add files/$((n % 20)).json files/0.json --store store & done; wait
    for n in {0..19}; do timeout -s KILL 0.0$(printf %02d $((4 * n + 1))) pixbench history add files/$((n + 20)).json --store store --branch killed; done
    printf '{"format": 1, "res' >store/.half.json.0.tmp;)");
  for (const nlohmann::json& each : found)
    EXPECT_TRUE(each["branch"] == "killed" || each["points"].size() == 20);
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
  keep_times(0, {1, 1});
  const nlohmann::json found = series("branch=" PIXBENCH_SOURCE R"(/scripts/store-branch; set -e
    git init -q --bare remote; mv files/0.json a.json; mv files/1.json b.json
    for job in a b c; do git clone -q remote $job; done
    for job in a b; do (cd $job; $branch open store; pixbench history add ../$job.json --store store); done
    for job in a b; do (cd $job; $branch push store); done
    (cd c; $branch open ../store);)");
  EXPECT_EQ(found.at(0)["points"].size(), 2U);
  expect_refused("cd c; git worktree add -q --detach ../mine FETCH_HEAD; " PIXBENCH_SOURCE
                 "/scripts/store-branch push ../mine",
                 "was not made by");
}

TEST_F(HistoryTest, ACorrectionReplacesTheStoredFileAndOutlastsTheOriginal) {
  keep_times(0, {1});
  const std::string add = "pixbench history add files/0.json --store store ";
  EXPECT_THAT(
      shell(add + "&& " + add + "--commit wrong && " + add + "--commit right --branch b").err,
      HasSubstr("its commit is now right, instead of wrong"));
  EXPECT_THAT(shell(add).err, HasSubstr("already stored"));
  EXPECT_EQ(shell("ls store | wc -l").out, "1\n");
  const nlohmann::json found = series("");
  EXPECT_EQ(found.at(0)["points"].at(0)["commit"], "right");
  EXPECT_EQ(found[0]["branch"], "b");
  EXPECT_EQ(series(add + "--commit c0;").at(0)["points"].at(0)["time"],
            timestamp_text(1'800'000'000));
  EXPECT_EQ(series("rm store/*;").size(), 0U);
}

TEST_F(HistoryTest, CopiesFromParallelJobsCountOnce) {
  keep_times(0, {1});
  const nlohmann::json found = series(R"(
    pixbench history add files --store store; pixbench history add files --store other --commit right
    sed 's/\.0\b//' files/0.json >store/formatted.json; mv other/* store;)");
  ASSERT_EQ(found.at(0)["points"].size(), 1U);
  EXPECT_EQ(found[0]["points"][0]["commit"], "right");
}

TEST_F(HistoryTest, AResumedRunReplacesItsFirstPartInEitherOrder) {
  pixbench::Run run = run_at(0, {timed("cpu/a", 1), timed("cpu/b", 2)});
  run.complete = false;
  keep(run);
  run.complete = true;
  run.results = {timed("cpu/a", 1), timed("cpu/b", 3), timed("cpu/c", 4)};
  keep(run);
  for (const char* fill :
       {"pixbench history add files/{0,1}.json --store store",
        "pixbench history add files/{1,0}.json --store store", "cp -r files store"}) {
    const nlohmann::json found = series(fmt::format("rm -rf store; {};", fill));
    ASSERT_EQ(found.size(), 3U);
    for (const nlohmann::json& each : found) EXPECT_EQ(each["points"].size(), 1U) << fill;
    EXPECT_EQ(found[1]["points"][0]["best_s"], 3);
  }
}

TEST_F(HistoryTest, EqualInputsOfOneRunGiveOnePoint) {
  Result copy = timed("cpu/a", 1);
  copy.dataset = copy.case_label = "copy.png";
  keep(run_at(0, {timed("cpu/a", 2), copy}));
  EXPECT_EQ(series().at(0)["points"].size(), 1U);
}

TEST_F(HistoryTest, ARunStoresWhatItMeasuredWhateverItsFolderHoldsByThen) {
  // The first run waits on a full pipe between writing its files and storing them.
  const nlohmann::json found = series(R"sh(
    run="pixbench run sobel/reference --type u8 --threads 1 --samples 2 --store store --out store"
    { head -c 65536 /dev/zero; $run --size 9x9; } |
      { timeout 200 sh -c 'until [ -e store/report.html ]; do sleep 0.01; done'; $run --size 8x8; cat; } >/dev/null;)sh");
  ASSERT_EQ(found.size(), 2U);
  for (const nlohmann::json& each : found) EXPECT_EQ(each["points"].size(), 1U);
}

TEST_F(HistoryTest, AFolderGivesAllItsRecordsAndNamesTheRest) {
  keep_times(0, {1});
  keep_gate(0, 1, 1);
  write("files/other.json", "{}");
  EXPECT_THAT(shell("mv files/{0,results}.json; mv files/{1,gate}.json; pixbench history add files "
                    "--store store")
                  .err,
              HasSubstr("other.json: it is left out"));
  const nlohmann::json found = series("").at(0);
  EXPECT_EQ(std::pair(found["points"].size(), found["chain"].size()), std::pair(1UL, 1UL));
  expect_refused("mkdir empty; pixbench history add empty --store store", "holds no results.json");
}

TEST_F(HistoryTest, ANameThatSaysNothingKeepsTheGoodOne) {
  pixbench::Run run = run_at(0, {timed("cpu/a", 1)});
  run.source.commit = std::string(40, 'a');
  keep(run);
  for (const char* flags :
       {"--commit '' --branch ''", "--commit HEAD --branch HEAD", "--commit aaa",
        "--commit main --branch refs/heads/main", "--machine ' '"}) {
    EXPECT_THAT(
        shell(fmt::format("rm -rf store; pixbench history add files --store store {}", flags)).err,
        HasSubstr("note:"));
    const nlohmann::json found = series("").at(0);
    EXPECT_EQ(found["points"][0]["commit"], *run.source.commit) << flags;
    EXPECT_EQ(found["branch"], "main") << flags;
  }
}

TEST_F(HistoryTest, RefusesOtherToolsBenchmarks) {
  write("pytest.json",
        R"({"machine_info": {}, "benchmarks": [{"name": "a", "stats": {"min": 1}}]})");
  write("nv.json", R"({"devices": [], "benchmarks": []})");
  write("android.json", R"({"context": {}, "benchmarks": [{"name": "a", "metrics": {}}]})");
  expect_refused("pixbench history add pytest.json --store store",
                 "pytest.json: it seems to come from pytest-benchmark");
  expect_refused("pixbench compare nv.json", "from nvbench");
  expect_refused("pixbench report android.json",
                 "android.json: it seems to come from another tool");
}

TEST_F(HistoryTest, AnyOrderTwiceOverGivesTheSameOutputWithOrWithoutTheCache) {
  std::mt19937_64 random(2);
  std::vector<std::string> files;
  for (int commit = 1; commit <= 24; ++commit) {
    for (int repeat = 0; repeat < 2; ++repeat) {
      const double time = (commit < 12 ? 1 : 1.3) + 1e-5 * static_cast<double>(random() % 1000);
      pixbench::Run run = run_at(commit, {timed("cpu/a", time), failing("cpu/b")});
      if (commit < 20) run.results[1] = timed("cpu/b", time);
      run.source.commit_time = timestamp_text(1'800'000'000 + 3600 * (commit / 4));
      run.source.parents = {fmt::format("c{}", commit - 1)};
      run.results[0].idea = std::to_string(random() % 3);
      keep(run);
    }
    keep_gate(commit - 1, commit, commit == 12 ? 1.3 : 1);
  }
  files.reserve(144);
  for (int copy = 0; copy < 144; ++copy) files.push_back(fmt::format("files/{}.json", copy % 72));
  const std::string outputs =
      "pixbench history show --store store; pixbench history show --store store --json; pixbench "
      "report --store store; pixbench history check --store store; cat pixbench-site/* "
      "pixbench-history/*";
  const std::string expected = shell("pixbench history add files --store store;" + outputs).out;
  EXPECT_THAT(expected, HasSubstr("first bad c12"));
  EXPECT_EQ(shell("ls cache/pixbench/history | wc -l").out, "1\n");
  for (const char* spoil :
       {"rm -r cache", "truncate -s -8 cache/*/*/*", "rm -r cache; touch cache"}) {
    std::shuffle(files.begin(), files.end(), random);
    EXPECT_EQ(
        shell(fmt::format("rm -r store; {}; echo {} | xargs -n 50 pixbench history add --store "
                          "store; {}",
                          spoil, fmt::join(files, " "), outputs))
            .out,
        expected)
        << spoil;
  }
}

TEST_F(HistoryTest, TheCacheHidesNeitherADeletionNorDamage) {
  keep_times(0, std::vector(60, 1.0));
  EXPECT_EQ(series().at(0)["points"].size(), 60U);
  EXPECT_EQ(
      series("s=(store/*); rm ${s[0]}; sed -i s/2.0,1.0/2.0,1.5/ ${s[1]};").at(0)["points"].size(),
      58U);
  EXPECT_EQ(check().status, 2);
}

TEST_F(HistoryTest, RunsThatWereDroppedFromTheBranchStayDropped) {
  const Finished pushed = shell("branch=" PIXBENCH_SOURCE R"(/scripts/store-branch; set -e
    git init -q --bare remote
    start() { git clone -q remote $1; (cd $1; $branch open store; echo $1 >store/$1.json); }
    for job in kept dropped; do start $job; (cd $job; $branch push store); done
    start new; git -C remote update-ref refs/heads/store store^
    (cd new; $branch push store; $branch push store); git -C remote ls-tree --name-only store)");
  EXPECT_EQ(pushed.out, "kept.json\nnew.json\n") << pushed.err;
}

#ifndef __SANITIZE_ADDRESS__
TEST_F(HistoryTest, LackOfMemoryIsAnErrorAndNeverAShorterHistory) {
  std::vector<Result> results;
  results.reserve(10'000);
  for (int i = 0; i < 10'000; ++i) results.push_back(timed(std::to_string(i), 1));
  keep(run_at(0, results));
  ASSERT_EQ(shell("pixbench history add files --store store").status, 0);
  int refusals = 0;
  for (int megabytes = 40; megabytes < 200; megabytes += 20) {
    const Finished shown =
        shell(fmt::format("ulimit -v {}000; pixbench history show --store store | tail -1; "
                          "exit ${{PIPESTATUS[0]}}",
                          megabytes));
    // The loader's status is 127 if the program itself does not fit.
    EXPECT_THAT(shown.status, ::testing::AnyOf(0, 2, 127)) << megabytes << shown.err;
    EXPECT_EQ(shown.status == 0, shown.out.starts_with("10000 series")) << megabytes;
    refusals += shown.status == 2 ? 1 : 0;
  }
  EXPECT_GT(refusals, 0);
}

TEST_F(HistoryTest, RefusesAFileThatWouldBeTooLargeToReadBack) {
  write("long.json", fmt::format(R"({{"benchmarks": [{{"name": "{}", "real_time": 1}}]}})",
                                 std::string(128'000'000, 'x')));  // NOLINT(*-string-constructor)
  expect_refused("pixbench history add long.json --store store", "larger than the limit");
}
#endif

}  // namespace
}  // namespace pixbench::testing
