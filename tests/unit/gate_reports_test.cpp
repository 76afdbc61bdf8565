#include "reports/gate/gate_reports.h"

#include <glib.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <pixbench/error.h>

#include "harness/engines/gate/shards.h"
#include "harness/model/gate_file.h"
#include "reports/gate/gate_text.h"

namespace pixbench {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

Verdict judged(const std::string& variant, VerdictKind verdict, double ratio) {
  return {.subject = {.case_label = "blur/u8/8x8", .variant = variant},
          .base_variant = variant,
          .kind = verdict,
          .ratio = ratio,
          .interval = {{ratio - 0.01, ratio + 0.01}},
          .confidence = 0.99982,
          .pairs = std::vector<PairTimes>(9, {ratio, 2e-3, 2e-3 * ratio}),
          .rerun = "pixbench gate " + variant};
}

Gate gate_of(std::vector<Verdict> verdicts) {
  return {.metadata = {.complete = true}, .verdicts = std::move(verdicts)};
}

TEST(GateText, ASentenceSaysWhatByHowMuchAndHowSurely) {
  EXPECT_EQ(
      sentence(judged("blur/a/b", VerdictKind::slower, 1.052)),
      "blur/a/b is 5.2% slower on blur/u8/8x8. The change in time is +4.2% to +6.2% of 2.00 ms, "
      "with 99.98% confidence, from 9 pairs.");
  Verdict paired = judged("blur/a/new", VerdictKind::faster, 0.75);
  paired.base_variant = "blur/a/old";
  paired.calibrated = false;
  EXPECT_THAT(sentence(paired),
              AllOf(HasSubstr("takes 25.0% less time than blur/a/old"), HasSubstr("uncalibrated")));
}

TEST(GateText, AGateThatComparedNothingIsNotGood) {
  EXPECT_EQ(headline(gate_of({judged("a/b/c", VerdictKind::same, 1)})).tone, "good");
  EXPECT_EQ(headline(gate_of({{.kind = VerdictKind::added}})).text, "Nothing was compared");
  EXPECT_EQ(headline(gate_of({{.kind = VerdictKind::inconclusive}})).tone, "doubt");
}

TEST(GateMarkdown, KeepsTheWorstWithinTheLimit) {
  Gate gate = gate_of(std::vector(3000, judged("blur/a/plain", VerdictKind::same, 1)));
  gate.verdicts.push_back(judged("blur/a/bad", VerdictKind::slower, 1.1));
  gate.verdicts.push_back(judged("blur/a/worse", VerdictKind::slower, 1.5));
  gate.verdicts.push_back(
      {.kind = VerdictKind::failed, .reason = "crashed\n" + std::string(100'000, 'x')});
  const std::string text = gate_markdown(gate);
  EXPECT_LT(text.size(), 65'000U);
  EXPECT_THAT(text, AllOf(StartsWith("<!-- pixbench-gate -->\n"), HasSubstr("</details>"),
                          HasSubstr("no room")));
  EXPECT_LT(text.find("crashed"), text.find("blur/a/worse"));
  EXPECT_LT(text.find("blur/a/worse"), text.find("blur/a/bad"));
  EXPECT_LT(text.find("blur/a/bad"), text.find("blur/a/plain"));
}

TEST(GateReports, NamesStayText) {
  const std::string name = "a/`|@all/</script>\"'&\x1b\xff";
  Gate gate = gate_of({judged(name, VerdictKind::slower, 1.1), judged(name, VerdictKind::same, 1)});
  gate.verdicts[0].reason = "log\n```\n]]><b>";
  EXPECT_THAT(gate_markdown(gate), AllOf(HasSubstr("`` a/`|@all"), HasSubstr("| `` a/`\\|@all"),
                                         HasSubstr("  ````\n  ```\n  ]]><b>\n  ````\n")));
  EXPECT_THAT(gate_page(gate),
              AllOf(HasSubstr("&lt;/script&gt;&quot;"), Not(HasSubstr("all/</script>"))));

  const std::string xml = gate_junit(gate);
  const GMarkupParser ignore_all{};
  GMarkupParseContext* parser = g_markup_parse_context_new(&ignore_all, {}, nullptr, nullptr);
  EXPECT_TRUE(g_markup_parse_context_parse(parser, xml.data(), std::ssize(xml), nullptr) &&
              g_markup_parse_context_end_parse(parser, nullptr))
      << xml;
  g_markup_parse_context_free(parser);
  EXPECT_THAT(xml, AllOf(HasSubstr(R"(tests="2" failures="1")"), Not(HasSubstr("\x1b")),
                         Not(HasSubstr("\xff"))));
}

TEST(GateReports, SymbolNamesStayText) {
  const std::string name = "f<`a`>|@all</script><img src=x>]]>&\x1b";
  Gate gate = gate_of({judged("a/b/c", VerdictKind::slower, 1.1)});
  gate.verdicts[0].explanation = {.pairs = 10,
                                  .base_s = 1,
                                  .candidate_s = 1.1,
                                  .functions = {{name, 0.5, 0.6, {0.05, 0.15}, name, name}},
                                  .layout = SideDifference{name, "0x10", "0x20"},
                                  .differences = {{name, name, name}},
                                  .call_tree = {{0, name, 0.6, 0.5}},
                                  .notes = {name}};
  EXPECT_THAT(gate_markdown(gate),
              AllOf(HasSubstr("`` f<`a`>|@all</script>"), HasSubstr("grew by 100 ms")));
  for (const std::string& text : {gate_page(gate), gate_junit(gate)}) {
    EXPECT_THAT(text, AllOf(HasSubstr("&lt;img src=x&gt;"), Not(HasSubstr("<img src=x")),
                            Not(HasSubstr("\x1b"))));
  }
  const nlohmann::json written = gate_to_json(gate);
  EXPECT_EQ(gate_to_json(gate_from_json(written)), written);
  EXPECT_EQ(written["verdicts"][0]["explanation"]["functions"][0]["candidate_s"], 0.6);
}

TEST(GateFile, ReadsWhatItWrote) {
  const nlohmann::json written = gate_to_json(
      gate_of({judged("a/b/c", VerdictKind::slower, 1.1), {.kind = VerdictKind::removed}}));
  EXPECT_EQ(gate_to_json(gate_from_json(written)), written);
  nlohmann::json damaged = written;
  damaged["verdicts"][0]["ratio"] = -1;
  EXPECT_THROW(gate_from_json(damaged), InputError);
}

TEST(GateShards, MergeOnlyIfTheyCompareTheSameCommits) {
  std::vector shards{gate_of({judged("a/b/c", VerdictKind::same, 1)}),
                     gate_of({judged("a/b/d", VerdictKind::slower, 2)})};
  EXPECT_THROW(merge_shards(shards), InputError);
  shards[0].shard = {1, 3};
  shards[1].shard = {2, 3};
  EXPECT_EQ(verdict_counts(merge_shards(shards)), "1 slower, 1 same");
  EXPECT_FALSE(merge_shards(shards).metadata.complete);
  shards[1].base_source.commit = "abc";
  EXPECT_THROW(merge_shards(shards), InputError);
}

}  // namespace
}  // namespace pixbench
