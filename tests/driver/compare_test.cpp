#include "tests/support/programs.h"

namespace pixbench::testing {
namespace {

using Compare = ProgramTest;

TEST_F(Compare, LinesUpRunsInEveryForm) {
  const std::string run = "pixbench run sobel/reference --type f32 --size 32x32 --samples 3";
  ASSERT_EQ(shell(run + " --size 64x64 --out first && " + run + " --out a=b").status, 0);
  const Finished finished =
      shell("pixbench compare first 'my box=a=b/results.json' a=b --json --out both >printed.json");
  EXPECT_EQ(finished.status, 0) << finished.err;
  const nlohmann::json found = fitting("printed.json", "compare.schema.json");
  EXPECT_EQ(found["labels"], (nlohmann::json{"first", "my box", "a=b"}));
  const nlohmann::json first = results("first/results.json");
  EXPECT_EQ(found["rows"][0]["best_s"][0], first["results"][0]["best_s"]);
  EXPECT_EQ(found["rows"][0]["best_s"][1], results("a=b/results.json")["results"][0]["best_s"]);
  EXPECT_EQ(found["rows"][1]["best_s"][1], nullptr);
  EXPECT_EQ(read("both/compare.json"), read("printed.json"));
  EXPECT_EQ(read("both/compare.csv"), shell("pixbench compare first 'my box=a=b' a=b --csv").out);
  // Only an optimised worker can measure the machine's limits.
  EXPECT_EQ(read("both/report.html").find("operations per byte") != std::string::npos,
            first["workers"]["cpu"]["optimised"]);
}

TEST_F(Compare, ReadsBackTheBenchmarkFileOfARunWithoutItsFailures) {
  EXPECT_EQ(shell("pixbench run --worker $FAULTY '*/right' '*/wrong_corner'").status, 1);
  const nlohmann::json found =
      nlohmann::json::parse(shell("pixbench compare pixbench-results/benchmark.json --json").out);
  ASSERT_EQ(found["rows"].size(), 1U);
  EXPECT_EQ(found["checked"][0], false);
  EXPECT_EQ(found["rows"][0]["name"], "invert/test/right/u8/67x45/scene/threads=all");
  EXPECT_DOUBLE_EQ(found["rows"][0]["best_s"][0],
                   result_of(results(), "invert/test/right")["best_s"]);
}

TEST_F(Compare, RefusesBadUsage) {
  write("empty.json", R"({"benchmarks": []})");
  write("gate.json", R"({"format": 1, "base": {}, "verdicts": []})");
  EXPECT_THAT(shell("pixbench compare empty.json empty.json --out page").out,
              HasSubstr("holds no benchmarks"));
  expect_refused("pixbench compare x=absent.json", "absent.json: No such file");
  expect_refused("pixbench compare x=empty.json x=empty.json", "given twice");
  expect_refused("pixbench compare gate.json", "is a gate");
  expect_refused("pixbench compare empty.json --json --csv", "not both");
}

}  // namespace
}  // namespace pixbench::testing
