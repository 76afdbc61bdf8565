#include <array>

#include <gmock/gmock.h>

#include "harness/base/text.h"
#include "harness/model/metrics.h"
#include "harness/protocol/messages.h"
#include "reports/html_report.h"
#include "reports/results_table.h"
#include "tests/support/made_up_runs.h"

namespace pixbench {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

Result timed(const std::string& variant, std::vector<double> samples) {
  return {.case_label = "blur/u8/2000x1000",
          .variant = variant,
          .algorithm = "blur",
          .shape = {PixelType::u8, 2000, 1000},
          .bytes = 4'000'000,
          .operations = 8e6,
          .measured = {.samples_s = std::move(samples)},
          .samples_asked = 5,
          .floor_s = 0.001};
}

TEST(Metrics, FollowFromTheSamples) {
  const Metrics figures = metrics_of(timed("blur/a/b", {0.005, 0.002, 0.009, 0.004, 0.003}));
  EXPECT_EQ(figures.times.best, 0.002);
  EXPECT_EQ(figures.times.median, 0.004);
  EXPECT_DOUBLE_EQ(figures.times.spread(), 0.5);
  EXPECT_DOUBLE_EQ(figures.megapixels_per_s, 1000);
  EXPECT_DOUBLE_EQ(figures.gigabytes_per_s, 2);
  EXPECT_DOUBLE_EQ(*figures.gigaflops, 4);
  EXPECT_DOUBLE_EQ(*figures.floor_share, 0.5);
  EXPECT_EQ(summarise(std::array{4.0, 1.0}).median, 2.5);
}

TEST(Text, TimesKeepThreeDigitsAcrossUnits) {
  EXPECT_EQ(time_text(0.0012345), "1.23 ms");
  EXPECT_EQ(time_text(0.99996), "1.00 s");
  EXPECT_EQ(time_text(45.6e-6), "45.6 µs");
}

TEST(ResultsTable, PutsTheFastestFirstAndSaysWhenSamplesAreFewer) {
  const std::string table =
      results_table({.results = {timed("blur/a/slow", {2, 3}), timed("blur/a/quick", {0.002})}});
  EXPECT_THAT(table, ContainsRegex("a/quick +2.00 ms.*\n.*a/slow +2.00 s.*slow: 2 samples"));
}

TEST(HtmlReport, PlotsThroughputAgainstASweptParameter) {
  const auto at_radius = [](const std::string& schedule, int radius, double seconds) {
    Result result = testing::timed(schedule, seconds);
    result.case_label += std::to_string(radius);
    result.params = {{"radius", radius}};
    result.measured.counters = {{"steps", 1234}};
    return result;
  };
  const auto page = [](std::vector<Result> results) {
    return html_report({{testing::run_with(std::move(results)), "."}});
  };
  const std::string one = page({at_radius("a/first", 1, 1e-3)});
  EXPECT_THAT(one, ::testing::AllOf(::testing::HasSubstr("steps 1234"),
                                    ::testing::Not(::testing::HasSubstr("<polyline"))));
  for (const int least : {0, 1}) {
    const std::string swept = page({at_radius("a/first", least, 1e-3),
                                    at_radius("a/first", 9, 1e-1), at_radius("a/second", 9, 1e-2)});
    EXPECT_THAT(swept, ::testing::ContainsRegex("<polyline[^>]*points=\"[0-9.,]+ [0-9.,]+ \""));
    EXPECT_THAT(swept, ::testing::HasSubstr("a/second, radius=9: 10.0 ms"));
  }
}

TEST(HtmlReport, OpensWithFailuresThenWinners) {
  Result broken = timed("blur/a/broken", {});
  broken.outcome = {Status::wrong, "one pixel differs"};
  const pixbench::Run run{
      .complete = true,
      .results = {timed("blur/a/slow", {0.008}), timed("blur/a/quick", {0.002}), broken}};
  const std::string page = html_report({{run, "."}});
  EXPECT_THAT(page, HasSubstr("1 result failed"));
  EXPECT_LT(page.find("one pixel differs"), page.find("Fastest per case"));
  EXPECT_THAT(page, ContainsRegex("a/quick</td>[^\n]*2.00 ms[^\n]*50%[^\n]*4.00×[^\n]*a/slow"));
  EXPECT_THAT(page, Not(ContainsRegex("(src|href)=\"(http|//)")));
}

TEST(HtmlReport, KeepsEveryTextAsText) {
  const std::string attack = "\"><img src=x onerror=alert(1)>{{{style}}}";
  Result ok = timed("blur/a/" + attack, {0.002});
  ok.case_label = ok.algorithm = ok.idea = ok.role = ok.conversion = attack;
  Result failed = ok;
  failed.outcome = {Status::crashed, attack};
  failed.replay = attack;
  const pixbench::Run run{.started = attack,
                          .command = {attack},
                          .machine = {.cpu = attack},
                          .source = {attack, attack, attack},
                          .workers = {{attack, {attack}}},
                          .warnings = {attack},
                          .algorithms = {{attack, {attack, {{attack, attack}}, attack}}},
                          .results = {ok, failed}};
  const std::string page = html_report({{run, "."}});
  EXPECT_THAT(page, Not(HasSubstr("<img src=x")));
  EXPECT_THAT(page, HasSubstr("&lt;img src=x onerror=alert(1)&gt;{{{style}}}"));
}

TEST(Protocol, IgnoresUnknownFieldsButNotUnknownStatuses) {
  EXPECT_EQ(
      decode_reply(R"({"outcome": {"status": "ok", "mood": 1}, "samples_s": [0.5], "later": []})")
          .measured.samples_s.at(0),
      0.5);
  EXPECT_THROW(decode_reply(R"({"outcome": {"status": "fine"}})"), InputError);
  EXPECT_THROW(decode_reply("{}"), InputError);
  EXPECT_THROW(decode_reply(std::string(100'000, '[')), InputError);
}

}  // namespace
}  // namespace pixbench
