// Each faulty variant must be caught, report no time, and leave the other results intact.

#include "tests/support/programs.h"

namespace pixbench::testing {
namespace {

using Faults = ProgramTest;

TEST_F(Faults, OneRunCatchesThemAll) {
  const Finished finished = shell(
      "pixbench run --worker $FAULTY --timeout 3 --samples 3 --exclude '*long' --exclude "
      "'*with_a_daemon' --exclude '*throttled'");
  EXPECT_EQ(finished.status, 1);
  const auto run = results();
  EXPECT_EQ(run["complete"], true);
  const std::vector<std::array<std::string, 3>> expected{
      {"wrong_corner", "wrong", "1 of 3015 pixels of 'output' differs, at x 66, y 44"},
      {"writes_past_end", "wrong",
       "1 byte was written outside 'output', starting 1 byte past the last pixel"},
      {"writes_nothing", "wrong", "3015 of them were never written"},
      {"works_only_once", "wrong", "wrong after timing"},
      {"writes_input", "crashed", ""},
      {"crashes", "crashed", "last words"},
      {"exits", "crashed", "exited with status 0"},
      {"throws", "crashed", "out of ideas"},
      {"sends_nonsense", "crashed", "no reply"},
      {"answers_twice", "crashed", "no reply"},
      {"forks", "crashed", "it forked, and did not wait"},
      {"leaves_a_daemon", "crashed", "it forked, and did not wait"},
      {"floods", "crashed", "flooded its output with more than 64 MiB"},
      {"is_killed_for_memory", "crashed", "as when memory runs out; it held up to"},
      {"is_killed_for_memory", "crashed", "oom_score_adj 1000"},

      {"hangs", "timeout", "no answer in 3 s"},
      {"declines", "skipped", "not today"}};
  for (const auto& [name, status, reason] : expected) {
    const auto result = result_of(run, "invert/test/" + name);
    EXPECT_EQ(result["status"], status) << name;
    EXPECT_THAT(result["reason"].get<std::string>(), HasSubstr(reason)) << name;
    EXPECT_FALSE(result.contains("best_s") || result.contains("samples_s")) << name;
  }
  for (const char* name : {"invert/test/right", "invert/test/chatters",
                           "invert/test/forks_and_waits", "invert/reference/naive"}) {
    EXPECT_EQ(result_of(run, name)["samples_s"].size(), 3U) << name;
  }
  EXPECT_THAT(finished.out, AllOf(Not(HasSubstr("samples_s")), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(read("pixbench-results/report.html"),
              AllOf(HasSubstr("results failed"), HasSubstr("&lt;script&gt;")));
}

TEST_F(Faults, CheckFindsWhatOnlyAwkwardCasesShow) {
  const std::vector<std::array<std::string, 2>> expected{
      {"reads_past_end", "read outside 'input', 1 byte past the last pixel"},
      {"writes_into_padding", "written outside 'output', starting 1 byte past the end of row 0"},
      {"writes_input", "wrote to the read-only 'input'"},
      {"offset_in_32_bits", "--pad 268435456"},
      {"wrong_on_baseline", "--isa baseline"}};
  for (const auto& [name, reason] : expected) {
    // A sanitizer's own report of the fault would push ours out of the log's tail.
    const Finished finished =
        shell("ASAN_OPTIONS=handle_segv=0 pixbench check --worker $FAULTY invert/test/" + name);
    EXPECT_EQ(finished.status, 1) << name;
    EXPECT_THAT(finished.out, HasSubstr(reason));
  }
  EXPECT_EQ(shell("pixbench check --worker $FAULTY invert/test/right").status, 0);
}

TEST_F(Faults, CheckShrinksTheShapeAndItsReplayFailsAlike) {
  const Finished first = shell("pixbench check --worker $FAULTY '*wrong_when_wide' --dump dumped");
  EXPECT_THAT(first.out, HasSubstr("smallest failing shape: 100x6,"));
  const auto line_after = [](const std::string& text, const std::string& start) {
    const std::size_t begin = text.find(start) + start.size();
    return text.substr(begin, text.find('\n', begin) - begin);
  };
  const Finished again = shell(line_after(first.out, "replay: "));
  EXPECT_EQ(again.status, 1);
  EXPECT_THAT(line_after(first.out, "first at "),
              ContainsRegex("^\\(99, 5\\): expected [0-9]+, actual [0-9]+"));
  EXPECT_EQ(line_after(again.out, "first at "), line_after(first.out, "first at "));
  EXPECT_THAT(again.out, HasSubstr("0 checks passed"));
  EXPECT_EQ(shell("ls dumped/invert/test/wrong_when_wide").out,
            "input.tiff\noutput.actual.tiff\noutput.difference.tiff\noutput.expected.tiff\n");
}

TEST_F(Faults, InterleavedVariantsGetTheirPixelsSideBySideAndAreCheckedAsClosely) {
  const std::string start = "pixbench run --worker $FAULTY --size 9x5x3 --dataset flat ";
  EXPECT_EQ(shell(start + "'*/interleaved/*' '*/right'").status, 1);
  const auto run = results();
  EXPECT_EQ(result_of(run, "invert/test/right")["status"], "ok");
  // It is right on the flat image, and so fails only on the inputs that timing switches to.
  EXPECT_THAT(
      result_of(run, "invert/interleaved/first_pixel_everywhere")["reason"].get<std::string>(),
      HasSubstr("right at first"));
  EXPECT_THAT(result_of(run, "invert/interleaved/misses_last_sample")["reason"].get<std::string>(),
              HasSubstr("at x 8, y 4, plane 2; 1 of them was never written"));
  EXPECT_THAT(result_of(run, "invert/interleaved/writes_past_end")["reason"].get<std::string>(),
              HasSubstr("written outside"));
}

TEST_F(Faults, AMistakenSuiteIsNamed) {
  const auto answering = [&](const std::string& catalog) {
    write(
        "worker",
        "#!/bin/sh\nread -r request <&3\necho '{\"outcome\": {}, \"description\": {\"catalog\": " +
            catalog + "}}' >&3\nread -r request <&3\n");
    return "chmod +x worker; pixbench check --worker worker";
  };
  expect_refused(answering(R"({"algorithms": [{"name": "../up"}]})"), "no slash");
  expect_refused(answering(R"({"algorithms": [{"name": "a"}]})"),
                 "the suite a: it has no pixel type");
  expect_refused(answering(R"({"variants": [{"name": "a/b"}]})"),
                 "a/b is not named algorithm/backend/schedule");
}

TEST_F(Faults, SkipsExit77UnlessRequiredAndNotDeclined) {
  for (const std::string command :
       {"pixbench run --worker $FAULTY ", "pixbench check --size 9x9 --worker $FAULTY "}) {
    EXPECT_EQ(shell(command + "'*declines' --require '*declines'").status, 77);
    EXPECT_EQ(shell(command + "'*missing_isa'").status, 77);
    EXPECT_EQ(shell(command + "'*missing_isa' '*right'").status, 0);
    EXPECT_EQ(shell(command + "'*missing_isa' '*right' --require '*missing_isa'").status, 1);
  }
}

TEST_F(Faults, ACaseTooLargeForMemoryIsSkippedWithBothSizes) {
  const Finished finished =
      shell("pixbench run --worker $FAULTY '*right' --size 65535x65535x60000");
  EXPECT_EQ(finished.status, 77);
  EXPECT_THAT(finished.out,
              ContainsRegex("needs [0-9]+ MB of memory, and [0-9]+ MB are available"));
}

TEST_F(Faults, AReaderThatHasGoneCostsNoResults) {
  EXPECT_EQ(
      shell("pixbench run --worker $FAULTY '*right' 2>&1 | true; exit ${PIPESTATUS[0]}").status, 0);
  EXPECT_EQ(results()["complete"], true);
}

TEST_F(Faults, AStandaloneWorkerExits1OnAWrongResultAndGivesItNoTime) {
  const Finished finished = shell(
      "$FAULTY '*right' '*wrong_corner' '*only_once' --benchmark_min_time=0.001 "
      "--benchmark_repetitions=2 --benchmark_format=json");
  EXPECT_EQ(finished.status, 1);
  const auto rows = nlohmann::json::parse(finished.out)["benchmarks"];
  ASSERT_GE(rows.size(), 6U);
  for (const auto& row : rows) {
    const bool right =
        row["name"].get<std::string>().starts_with("invert/test/right/u8/67x45/scene");
    EXPECT_EQ(row.value("error_occurred", false), !right) << row;
  }
}

}  // namespace
}  // namespace pixbench::testing
