#include <set>
#include <sstream>

#include "tests/support/gates.h"

namespace pixbench::testing {
namespace {

TEST_F(GateTest, FindsASlowdownAndSaysHowToSeeItAgain) {
  const Finished finished = gate("kept=0.001 slowed=0.001 sped=0.001 peer=0.001",
                                 "kept=0.00101 slowed=0.00105 sped=0.0005 peer=9");
  EXPECT_EQ(finished.status, 1) << finished.err;
  EXPECT_EQ(verdicts(), (Verdicts{{"kept", "same"}, {"slowed", "slower"}, {"sped", "faster"}}));
  const nlohmann::json slowed = gate_json()["verdicts"][1];
  EXPECT_NEAR(slowed["ratio"].get<double>(), 1.05, 1e-9);
  EXPECT_EQ(slowed["pairs"], 6);
  EXPECT_EQ(slowed["clock"], "events");
  EXPECT_EQ(slowed["calibrated"], false);
  for (const std::string& text :
       {finished.out, read("pixbench-gate/summary.md"), read("pixbench-gate/junit.xml"),
        read("pixbench-gate/report.html")})
    EXPECT_THAT(text, AllOf(HasSubstr("is 5.0% slower"), HasSubstr("uncalibrated"),
                            HasSubstr("pixbench gate invert/test/slowed")));

  EXPECT_EQ(shell(slowed["rerun"]).status, 1);
  EXPECT_EQ(verdicts(), (Verdicts{{"slowed", "slower"}}));
}

TEST_F(GateTest, TakesThresholdsAndAcceptances) {
  EXPECT_EQ(gate("a=1 b=1 c=1", "a=1.05 b=1.2 c=1.2",
                 "--threshold '*/b=30%' --threshold 10 --accept '*/c'")
                .status,
            0);
  EXPECT_EQ(verdicts(), (Verdicts{{"a", "same"}, {"b", "same"}, {"c", "accepted"}}));
}

TEST_F(GateTest, ABadCandidateFailsHoweverFastAndWhateverIsAccepted) {
  const Finished finished = gate(
      "a=1 b=1 c=1 d=1 e=1 f=1 g=wrong",
      "a=wrong b=crashes c=writes_nothing d=works_only_once e=crashes_later f=hangs_later g=wrong",
      "--accept '*' --timeout 1");
  EXPECT_EQ(finished.status, 1);
  const nlohmann::json file = gate_json();
  ASSERT_EQ(file["verdicts"].size(), 7U);
  for (const nlohmann::json& each : file["verdicts"]) {
    EXPECT_EQ(each["verdict"], "failed") << each["variant"];
    EXPECT_EQ(each["ratio"], nullptr);
  }
  EXPECT_THAT(finished.out, AllOf(HasSubstr("never written"), HasSubstr("wrong after timing"),
                                  HasSubstr("signal 6"), HasSubstr("no answer")));
}

TEST_F(GateTest, SkippingWhatTheBaseRanFailsUnlessAccepted) {
  EXPECT_EQ(gate("a=1 b=1 c=1 d=declines", "a=declines b=unavailable c=declines d=declines",
                 "--accept '*/c'")
                .status,
            1);
  EXPECT_EQ(verdicts(),
            (Verdicts{{"a", "failed"}, {"b", "failed"}, {"c", "accepted"}, {"d", "skipped"}}));
  EXPECT_EQ(gate("a=unavailable", "a=unavailable").status, 77);
  EXPECT_EQ(gate("--require '*/a'").status, 1);
}

TEST_F(GateTest, WhatCannotBeComparedIsStillChecked) {
  EXPECT_EQ(gate("gone=1 mended=wrong flaky=crashes_later widened=declines",
                 "fresh=1 mended=1 flaky=1 widened=1")
                .status,
            0);
  EXPECT_EQ(verdicts(), (Verdicts{{"gone", "removed"},
                                  {"fresh", "added"},
                                  {"mended", "base_failed"},
                                  {"flaky", "base_failed"},
                                  {"widened", "added"}}));
  EXPECT_EQ(gate("a=1", "fresh=wrong").status, 1);
  EXPECT_EQ(gate("a=1", "fresh=works_only_once").status, 1);

  make_build("old", "a=1 b=1");
  make_build("new", "a=2 b=wrong", "REVISION=2");
  EXPECT_EQ(gate().status, 1);
  EXPECT_EQ(verdicts(), (Verdicts{{"a", "changed"}, {"b", "failed"}}));
}

TEST_F(GateTest, AParameterAddedLaterMatchesAtItsDefault) {
  make_build("old", "a=1");
  make_build("new", "a=1", "NEWER=1");
  EXPECT_EQ(gate("--set gain=0 --set gain=1").status, 0);
  EXPECT_EQ(gate_json()["verdicts"][0]["verdict"], "same");
  EXPECT_EQ(gate_json()["verdicts"][1]["verdict"], "added");
}

TEST_F(GateTest, OnlyUndecidedCasesGetMorePairs) {
  EXPECT_EQ(gate("calm=1 wild=0.001", "calm=1 wild=erratic").status, 0);
  EXPECT_EQ(verdicts(), (Verdicts{{"calm", "same"}, {"wild", "inconclusive"}}));
  EXPECT_EQ(gate_json()["verdicts"][0]["pairs"], 6);
  EXPECT_EQ(gate_json()["verdicts"][1]["pairs"], 100);
}

TEST_F(GateTest, WhatTheBudgetLeavesIsInconclusive) {
  EXPECT_EQ(gate("a=1", "a=2", "--budget 0.001").status, 0);
  EXPECT_EQ(verdicts(), (Verdicts{{"a", "inconclusive"}}));
  const Finished strict = gate("--budget 0.001 --fail-on-inconclusive");
  EXPECT_EQ(strict.status, 3);
  EXPECT_THAT(strict.out, HasSubstr("the budget ended"));
  EXPECT_EQ(gate("a=1", "a=wrong", "--budget 0.001").status, 1);
}

TEST_F(GateTest, ShardsShareOutTheCasesAndTheRisk) {
  EXPECT_EQ(gate("a=1 b=1 c=1", "a=2 b=1 c=1", "--out whole").status, 1);
  EXPECT_EQ(gate("--shard 1/2 --out one").status, 1);
  EXPECT_EQ(gate("--shard 2/2 --out two").status, 0);
  EXPECT_EQ(verdicts("one"), (Verdicts{{"a", "slower"}, {"c", "same"}}));
  EXPECT_EQ(verdicts("two"), (Verdicts{{"b", "same"}}));
  EXPECT_EQ(gate_json("one")["verdicts"][0]["confidence"],
            gate_json("whole")["verdicts"][0]["confidence"]);
  EXPECT_EQ(shell("pixbench report one two --out both").status, 0);
  EXPECT_THAT(read("both/summary.md"), HasSubstr("1 slower, 2 same"));
}

TEST_F(GateTest, ComparesTwoVariantsOfOneBuild) {
  make_build("new", "before=2 after=1 host=witness");
  const Finished finished = shell("pixbench gate --worker new --pair 'invert/test/before=*/after'");
  EXPECT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(finished.out,
              HasSubstr("invert/test/after takes 50.0% less time than invert/test/before"));
  EXPECT_EQ(shell(gate_json()["verdicts"][0]["rerun"]).status, 0);
  expect_refused("pixbench gate --worker new --pair '*/before=*/host'", "different devices");
  expect_refused("pixbench gate --worker new --pair 'invert=*/after'", "one variant on each side");
  expect_refused("pixbench gate --worker new --pair '*/before=*/after' invert", "no filter");
}

TEST_F(GateTest, APairIsFreshAndSharesItsPagesCpuAndHeapOffset) {
  make_build("old", "seen=witness", "CALL_LOG=call_log");
  make_build("new", "other=1 seen=witness one_more=1", "CALL_LOG=call_log");
  EXPECT_EQ(gate("'*/seen' --threads 1 --threshold 10000").status, 0);
  struct Pair {
    std::map<std::string, std::set<std::string>> processes;
    std::set<std::string> cpus, heap_offsets;
    std::string call_order;
  };
  std::map<std::string, Pair> by_pages;
  std::set<std::string> processes;
  std::istringstream call_log(read("call_log"));
  for (std::string side, process, cpu, pages, heap_offset;
       call_log >> side >> process >> cpu >> pages >> heap_offset;) {
    Pair& pair = by_pages[pages];
    pair.processes[side].insert(process);
    pair.cpus.insert(cpu);
    pair.heap_offsets.insert(heap_offset);
    pair.call_order += side.front();
    processes.insert(process);
  }
  ASSERT_EQ(by_pages.size(), gate_json()["verdicts"][0]["pairs"]);
  EXPECT_EQ(processes.size(), 2 * by_pages.size());
  std::set<std::string> orders;
  for (auto& [pages, pair] : by_pages) {
    EXPECT_EQ(pair.processes["old"].size(), 1U);
    EXPECT_EQ(pair.processes["new"].size(), 1U);
    EXPECT_THAT(pair.cpus, ::testing::ElementsAre(::testing::StartsWith("1@")));
#ifndef __SANITIZE_ADDRESS__
    EXPECT_EQ(pair.heap_offsets.size(), 1U);
#endif
    // Two checks and two warm-ups come before the rounds, and two checks after them.
    const std::string rounds = pair.call_order.substr(4, pair.call_order.size() - 6);
    const std::size_t round_length = rounds[0] == rounds[1] ? 4 : 2;
    std::string openers;
    for (std::size_t at = 0; at < rounds.size(); at += round_length) openers += rounds[at];
    EXPECT_EQ(2 * std::count(openers.begin(), openers.end(), 'o'), std::ssize(openers))
        << pair.call_order;
    orders.insert(openers.substr(0, 3));
  }
  EXPECT_GT(orders.size(), 1U);
}

TEST_F(GateTest, AnInterruptLeavesNoStoppedProcess) {
  make_build("old", "a=1 stuck=1");
  make_build("new", "a=1 stuck=hangs_later");
  // The base of `stuck` stays stopped while the candidate hangs.
  const Finished finished = shell(R"sh(
    set -m; pixbench gate --base old --candidate new & gate=$!
    workers() { pgrep -P $gate | tr '\n' ' '; }
    until before=$(workers); sleep 1; [[ $before == *' '*' ' && $before == "$(workers)" ]]; do
      kill -0 $gate || exit 99
    done
    for worker in $before; do cut -d' ' -f3 /proc/$worker/stat; done
    kill -INT $gate; wait $gate; status=$?
    for worker in $before; do [[ ! -e /proc/$worker ]] || echo left behind; done
    exit $status)sh");
  EXPECT_EQ(finished.status, 130);
  EXPECT_THAT(finished.out, AllOf(HasSubstr("T\n"), Not(HasSubstr("left behind"))));
  EXPECT_EQ(gate_json()["complete"], false);
  EXPECT_EQ(verdicts()["stuck"], "inconclusive");
}

TEST_F(GateTest, RefusesBadUsage) {
  make_build("old", "a=1");
  make_build("new", "a=1");
  write("notes", "no program");
  std::filesystem::create_directory(folder / "empty");
  const std::map<std::string, std::string> causes{
      {"", "needs --base"},
      {"--base nowhere", "--base nowhere: No such file"},
      {"--base empty", "no pixbench-worker-* file in empty"},
      {"--base notes", "notes does not answer as a pixbench worker"},
      {"--base /bin/true", "does not answer as a pixbench worker"},
      {"--base old --threshold -1", "--threshold takes"},
      {"--base old --threshold nothing=5", "unknown algorithm or variant 'nothing'"},
      {"--base old --accept nothing", "unknown algorithm or variant 'nothing'"},
      {"--base old --shard 0/2", "the I of --shard"},
      {"--base old --shard 3", "--shard takes I/N"},
      {"--base old --budget soon", "--budget must be"},
      {"--base old '*/reference/*'", "references never are"},
      {"--base old --out notes", "notes"}};
  for (const auto& [flags, cause] : causes)
    expect_refused("pixbench gate --candidate new " + flags, cause);
}

TEST_F(GateTest, CtestGatesOnlyWhenAskedForTheLabel) {
  make_build("old", "a=1");
  make_build("new", "a=2");
  write("CTestTestfile.cmake",
        "set(base old)\nset(workers new)\nset(out verdict)\nset(driver pixbench)\n"
        "add_test(other true)\ninclude(" PIXBENCH_SOURCE "/cmake/AddGateTest.cmake)\n");
  EXPECT_EQ(shell(PIXBENCH_CTEST).status, 0);
  EXPECT_FALSE(std::filesystem::exists(folder / "verdict"));
  EXPECT_NE(shell(PIXBENCH_CTEST " -L perf").status, 0);
  EXPECT_EQ(verdicts("verdict"), (Verdicts{{"a", "slower"}}));
}

}  // namespace
}  // namespace pixbench::testing
