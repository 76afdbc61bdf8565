#include <algorithm>
#include <set>

#include <gmock/gmock.h>

#include "harness/api/registry.h"
#include "harness/base/text.h"
#include "harness/cases/expand.h"
#include "harness/cases/names.h"
#include "harness/cases/value_parsing.h"

namespace pixbench {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::vector<Case> expand(const Selection& selection, Purpose purpose = Purpose::timing) {
  Catalog catalog;
  for (const auto& [name, suite] : registry().suites) {
    catalog.algorithms.push_back(suite.info);
    catalog.variants.push_back({name + "/reference/naive"});
  }
  const auto plan = [](const Case& c) {
    return registry().suites.at(c.algorithm).plan(c.shape, c.params);
  };
  return expand_cases(catalog, select_variants(catalog, selection, purpose), selection, purpose,
                      plan)
      .cases;
}

std::vector<std::string> labels(const Selection& selection, Purpose purpose = Purpose::timing) {
  std::vector<std::string> all;
  for (const Case& each : expand(selection, purpose)) all.push_back(each.label());
  return all;
}

auto refused_with(const std::string& text) { return ThrowsMessage<InputError>(HasSubstr(text)); }

TEST(Cases, QuickHasEachAlgorithmAndTypeOnce) {
  std::size_t types = 0;
  for (const auto& [name, suite] : registry().suites) types += suite.info.types.size();
  EXPECT_EQ(labels({}).size(), types);
  EXPECT_THAT(labels({}), Contains("local_laplacian/u16/1920x1080x3/scene/threads=all"));
  EXPECT_THAT(labels({.preset = Preset::standard}),
              Contains("median/u8/3840x2160/radius=3/scene/threads=all"));
}

TEST(Cases, AFlagReplacesItsAxisAndRepeatingSweeps) {
  EXPECT_THAT(labels({.filters = {"median"},
                      .preset = Preset::full,
                      .types = {PixelType::u16},
                      .sizes = {{8, 9}},
                      .settings = {{"radius", "4"}, {"radius", "5"}},
                      .datasets = {"scene"},
                      .threads = {3}}),
              ElementsAre("median/u16/8x9/radius=4/scene/threads=3",
                          "median/u16/8x9/radius=5/scene/threads=3"));
}

TEST(Cases, AParameterReachesOnlyTheAlgorithmsAndTypesThatHaveIt) {
  EXPECT_THAT(labels({.filters = {"sobel", "transpose"},
                      .types = {PixelType::u8, PixelType::c64},
                      .sizes = {{8, 9}},
                      .settings = {{"conjugate", "1"}}}),
              ElementsAre("sobel/u8/8x9/scene/threads=all", "transpose/u8/8x9/scene/threads=all",
                          "transpose/c64/8x9/conjugate=1/scene/threads=all"));
}

TEST(Cases, AValueThatNobodyAcceptsIsAnError) {
  EXPECT_THAT([] { labels({.filters = {"median"}, .types = {PixelType::c64}}); },
              refused_with("it has only u8, u16, f32"));
  EXPECT_THAT(
      [] {
        labels(
            {.filters = {"transpose"}, .types = {PixelType::u8}, .settings = {{"conjugate", "1"}}});
      },
      refused_with("--set conjugate=1"));
  EXPECT_THAT(
      [] {
        labels({.filters = {"local_laplacian"}, .sizes = {{8, 8, 2}}});
      },
      refused_with("needs 3 planes"));
  EXPECT_THAT([] { labels({.filters = {"sobel"}, .datasets = {"infinities"}}); },
              refused_with("not defined for infinities"));
  EXPECT_THAT(
      [] {
        labels({.settings = {{"min", "9"}, {"max", "2"}}});
      },
      refused_with("min must be below max"));
  EXPECT_THAT(
      [] {
        labels({.settings = {{"radius", "1.5"}}});
      },
      refused_with("whole number from 0 to 255"));
}

TEST(Cases, ChecksKeepNanAndInfinityFromAlgorithmsThatRefuseThem) {
  std::map<std::string, std::set<std::string>> takers;
  for (const Case& each : expand({}, Purpose::checking))
    takers[each.dataset].insert(each.algorithm);
  EXPECT_THAT(takers["nans"], ElementsAre("histogram", "transpose"));
  EXPECT_THAT(takers["infinities"],
              ElementsAre("bilateral_grid", "histogram", "median", "transpose", "unwrap"));
}

TEST(Cases, OnlyFullChecksTheHugeOnes) {
  const auto largest = [](Preset preset) {
    std::int64_t bytes = 0;
    for (const Case& each : expand({.filters = {"transpose"}, .preset = preset}, Purpose::checking))
      bytes = std::max(bytes, each.shape.bytes());
    return bytes;
  };
  EXPECT_LT(largest(Preset::standard), std::int64_t{1} << 28);
  EXPECT_GT(largest(Preset::full), std::int64_t{1} << 31);
}

TEST(Names, FiltersAreGlobsThatCrossSlashes) {
  for (const char* filter :
       {"median", "median/", "median/halide", "*/halide/*", "*rows", "Median/halide/shared-rows"}) {
    EXPECT_TRUE(matches_filter(filter, "median/halide/shared_rows")) << filter;
  }
  for (const char* filter : {"med", "halide", "median/halide/shared", ""}) {
    EXPECT_FALSE(matches_filter(filter, "median/halide/shared_rows")) << filter;
  }
}

TEST(Names, AShellCommandQuotesWhatItMust) {
  EXPECT_EQ(shell_command({"a", "--b=1", "it's $(x)", ""}), R"(a --b=1 'it'\''s $(x)' '')");
}

TEST(ValueParsing, ReadsValuesAsWritten) {
  for (const char* text : {"3840x2160", "3840X2160", "3840×2160", "4K"})
    EXPECT_EQ(parse_size(text), (Size{3840, 2160}));
  EXPECT_EQ(parse_type("UInt8"), PixelType::u8);
  EXPECT_THAT(parse_cpu_list("0, 2-4"), ElementsAre(0, 2, 3, 4));
}

TEST(ValueParsing, RefusesWhatIsMalformedOrPastALimit) {
  for (const char* text : {"", "8", "8x", "0x8", "-1x8", "8x8x0", "1x2x3x4", "8.5x8", "16777217x1",
                           "65536x65536", "99999999999999999999x1"}) {
    EXPECT_THROW(parse_size(text), InputError) << text;
  }
  for (const char* text : {"0", "1025", "two"})
    EXPECT_THROW(parse_threads(text), InputError) << text;
  for (const char* text : {"nan", "inf", "1,5", "1e999"}) EXPECT_FALSE(parse_number(text)) << text;
}

}  // namespace
}  // namespace pixbench
