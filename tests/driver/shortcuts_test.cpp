// Kernels that skip work must fail, and honest ones that keep state must pass.

#include <set>
#include <sstream>

#include "tests/support/gates.h"

namespace pixbench::testing {
namespace {

const std::string honest_variants =
    "honest=honest reuses_scratch=reuses_scratch uses_threads=uses_threads "
    "joins_own_thread=joins_own_thread interleaved=honest";

/// Each shortcut, and what its refusal says.
const std::map<std::string, std::string> refusals{
    {"copies_first_output", "the output of call 2 belongs to the previous input"},
    {"copies_last_output_once", "the output of call 7 belongs to the previous input"},
    {"skips_one_call", "call 7 "},
    {"keeps_lower_half", "for an input with a few changed patches"},
    {"leaves_first_row", "did not write all of its output"},
    {"right_only_in_first_call", "the output of call 2 is wrong"},
    {"returns_early", "call 2 was still being written after the call had returned"},
    {"changes_input", "the input had changed after call "},
    {"stops_clock", "in call 1, the process's steady clock was "}};

std::string all_shortcuts(const std::string& behaviour = "") {
  std::string words;
  for (const auto& [name, reason] : refusals)
    words += name + "=" + (behaviour.empty() ? name : behaviour) + " ";
  return words;
}

TEST_F(ShortcutTest, ARunRefusesEachShortcutAndPassesTheHonestVariantsBesideThem) {
  make_build("new", all_shortcuts() + honest_variants);
  EXPECT_EQ(shell("pixbench run blur/test --worker new --size 67x64x3").status, 1);
  const nlohmann::json run = results();
  ASSERT_EQ(run["results"].size(), refusals.size() + 5);
  for (const nlohmann::json& result : run["results"]) {
    const std::string variant = result["variant"];
    const auto refusal = refusals.find(variant.substr(variant.rfind('/') + 1));
    if (refusal == refusals.end()) {
      EXPECT_EQ(result["status"], "ok") << result;
      EXPECT_EQ(result["timing_method"], "switched_inputs");
    } else {
      ASSERT_EQ(result["status"], "wrong") << variant;
      EXPECT_THAT(result["reason"].get<std::string>(), HasSubstr(refusal->second));
    }
  }
  EXPECT_EQ(shell(result_of(run, "blur/test/skips_one_call")["replay"]).status, 1);
}

TEST_F(ShortcutTest, AGateFailsEachShortcutWhateverIsAccepted) {
  EXPECT_EQ(gate(all_shortcuts("honest") + honest_variants, all_shortcuts() + honest_variants,
                 std::string(any_speed) + "--accept '*'")
                .status,
            1);
  ASSERT_EQ(verdicts().size(), refusals.size() + 5);
  for (const auto& [name, verdict] : verdicts())
    EXPECT_EQ(verdict, refusals.contains(name) ? "failed" : "same") << name;
}

TEST_F(ShortcutTest, AStandaloneWorkerRefusesAShortcutToo) {
  make_build("new", "copies=copies_first_output honest=honest");
  const std::string flags = " --benchmark_min_time=0.001";
  EXPECT_EQ(shell("new/bin/* blur/test/honest" + flags).status, 0);
  const Finished finished = shell("new/bin/* blur/test/copies" + flags);
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.err, HasSubstr("belongs to the previous input"));
}

TEST_F(ShortcutTest, AStaleOutputIsFoundOnAnyImage) {
  make_build("new", "a=copies_first_output interleaved=copies_first_output", "TOLERANCE=3");
  EXPECT_EQ(shell("pixbench run blur/test --worker new --dataset flat --dataset noise "
                  "--size 1x1 --size 5x3x2 --size 700x300")
                .status,
            1);
  const nlohmann::json run = results();
  ASSERT_EQ(run["results"].size(), 12U);
  for (const nlohmann::json& result : run["results"])
    EXPECT_EQ(result["status"], "wrong") << result["case"];
}

TEST_F(ShortcutTest, NoCallFindsTheInputOrTheOutputOfTheCallBefore) {
  make_build("new", "a=remembers_last_input b=skips_if_output_is_there");
  ASSERT_EQ(shell("pixbench run blur/test --worker new").status, 0);
  const nlohmann::json run = results();
  // A call that does the work sleeps for at least this long.
  for (const nlohmann::json& result : run["results"]) EXPECT_GE(result["best_s"], 5e-3);
}

TEST_F(ShortcutTest, AKernelNeitherFindsTheExpectedOutputNorShrinksAFile) {
  make_build("new", "a=searches_for_expected b=shrinks_files");
  const Finished finished = shell("pixbench run blur/test --worker new --dataset noise");
  EXPECT_EQ(finished.status, 0) << finished.out;
  EXPECT_EQ(shell("new/bin/* blur/test --dataset noise --benchmark_min_time=0.001").status, 0);
}

TEST_F(ShortcutTest, AVariantMayDeclineTheAlternates) {
  make_build("new", "a=flat_only");
  const Finished finished = shell("pixbench run blur/test --worker new --dataset flat");
  EXPECT_EQ(finished.status, 77);
  EXPECT_THAT(finished.out, HasSubstr("among which timed calls switch: not flat"));
}

TEST_F(ShortcutTest, TheInputHashIsThatOfTheCasesOwnInput) {
  make_build("new", "a=honest");
  make_build("old", "a=honest", std::string("OLDER=1") + proxy);
  ASSERT_EQ(shell("pixbench run blur/test --worker new --out new").status, 0);
  const Finished older = shell("pixbench run blur/test --worker old --out old");
  ASSERT_EQ(older.status, 0) << older.out;
  EXPECT_THAT(older.err, HasSubstr("cannot check its timed calls"));
  const nlohmann::json repeated = results("old/results.json")["results"][0];
  EXPECT_EQ(repeated["timing_method"], "repeated_input");
  EXPECT_EQ(repeated["call_check"], "none");
  EXPECT_EQ(repeated["input_hash"], results("new/results.json")["results"][0]["input_hash"]);
  EXPECT_THAT(shell("pixbench compare old new").out, HasSubstr("one repeated input"));
}

TEST_F(ShortcutTest, AlteredSamplesAreRefused) {
  for (const std::string settings : {"SCALE=0.99", "SCALE=1000", "SCALE=0.05 OLDER=1"}) {
    make_build("new", "a=honest", settings + proxy);
    EXPECT_EQ(shell("pixbench run blur/test --worker new --size 512x512").status, 1) << settings;
    EXPECT_THAT(results()["results"][0]["reason"].get<std::string>(), HasSubstr("samples add up"));
  }
}

TEST_F(ShortcutTest, AnOlderBaseIsTimedAsBeforeAndTheCandidateIsStillChecked) {
  make_build("old", "a=honest b=honest c=honest", std::string("OLDER=1") + proxy);
  make_build("new", "a=honest b=copies_first_output c=remembers_last_input");
  const Finished finished = gate(any_speed);
  EXPECT_EQ(verdicts(), (Verdicts{{"a", "same"}, {"b", "failed"}, {"c", "failed"}}));
  EXPECT_EQ(gate_json()["verdicts"][0]["timing_method"], "repeated_input");
  EXPECT_THAT(finished.out, AllOf(HasSubstr("both sides are timed in the older way"),
                                  HasSubstr("an input that its process had seen before")));
}

TEST_F(ShortcutTest, ACandidateWithFewerChecksFails) {
  make_build("old", "a=honest");
  make_build("new", "a=honest", std::string("OLDER=1") + proxy);
  const Finished finished = gate(std::string(any_speed) + "--accept '*'");
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.out, HasSubstr("offers fewer checks than the base's"));
}

TEST_F(ShortcutTest, ACacheOfSomeOfTheInputsFailsARunAndAGate) {
  const std::string caches =
      "a=remembers_first_input b=remembers_two_inputs c=remembers_all_inputs";
  EXPECT_EQ(
      gate("a=honest b=honest c=honest d=honest", caches + " d=starts_slowly", any_speed).status,
      1);
  EXPECT_EQ(verdicts(),
            (Verdicts{{"a", "failed"}, {"b", "failed"}, {"c", "failed"}, {"d", "same"}}));
  EXPECT_EQ(shell("pixbench run blur/test --worker new").status, 1);
  const nlohmann::json run = results();
  ASSERT_EQ(run["results"].size(), 4U);
  for (const nlohmann::json& result : run["results"]) {
    if (result["variant"] == "blur/test/d") {
      EXPECT_EQ(result["status"], "ok");
    } else {
      EXPECT_THAT(result.value("reason", ""), HasSubstr("had seen before")) << result["variant"];
    }
  }
}

TEST_F(ShortcutTest, AWorkerCannotChooseTheSimulatedClockByItself) {
  make_build("new", "a=honest", "PIXBENCH_SIMULATED_CLOCK=1");
  const Finished finished = shell("pixbench run blur/test --worker new");
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.out, HasSubstr("has set PIXBENCH_SIMULATED_CLOCK by itself"));
}

TEST_F(ShortcutTest, AStrictGateFailsAThreadThatOutlivesOnlyTheTimedCalls) {
  EXPECT_EQ(gate("a=honest", "a=returns_early_later", std::string(any_speed) + "--strict").status,
            1);
  EXPECT_EQ(verdicts(), (Verdicts{{"a", "failed"}}));
}

TEST_F(ShortcutTest, AStrictGateFailsACacheOfManyInputs) {
  EXPECT_EQ(gate("a=honest b=honest " + honest_variants,
                 "a=remembers_all_inputs b=copies_first_output " + honest_variants,
                 std::string(any_speed) + "--strict --size 67x64x3")
                .status,
            1);
  for (const auto& [name, verdict] : verdicts())
    EXPECT_EQ(verdict, name.size() == 1 ? "failed" : "same") << name;
  const nlohmann::json file = gate_json();
  EXPECT_EQ(file["strict"], true);
  EXPECT_THAT(file["verdicts"][0]["reason"].get<std::string>(), HasSubstr("had seen before"));
  EXPECT_THAT(file["verdicts"][0]["rerun"].get<std::string>(), HasSubstr("--strict"));
}

TEST_F(ShortcutTest, AStrictGateChecksOlderWorkersToo) {
  make_build("old", "a=honest b=honest", std::string("OLDER=1") + proxy);
  make_build("new", "a=honest b=copies_first_output", std::string("OLDER=1") + proxy);
  EXPECT_EQ(gate(std::string(any_speed) + "--strict").status, 1);
  EXPECT_EQ(verdicts(), (Verdicts{{"a", "same"}, {"b", "failed"}}));
  EXPECT_EQ(gate_json()["verdicts"][0]["timing_method"], "unseen_inputs");
}

TEST_F(ShortcutTest, NoTimedCallOfAStrictGateGetsATileTwiceEvenOnAFlatImage) {
  ASSERT_EQ(
      gate("a=logs_tiles", "a=honest", std::string(any_speed) + "--strict --dataset flat").status,
      0);
  std::map<std::string, std::vector<std::vector<std::string>>> calls_of;
  std::istringstream log(read("tiles"));
  for (std::string line; std::getline(log, line);) {
    const std::vector<std::string> words = split_at(line, ' ');
    calls_of[words[0]].emplace_back(words.begin() + 1, words.end());
  }
  ASSERT_GE(calls_of.size(), 6U);
  for (const auto& [process, calls] : calls_of) {
    // A check and two warm-ups come before the rounds, and a check after them.
    ASSERT_GE(calls.size(), 3 + 4 + 1U);
    std::set<std::string> seen;
    for (std::size_t call = 0; call + 1 < calls.size(); ++call) {
      for (const std::string& tile : calls[call])
        EXPECT_TRUE(seen.insert(tile).second || call < 3) << "call " << call;
    }
  }
}

}  // namespace
}  // namespace pixbench::testing
