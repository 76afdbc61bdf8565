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

TEST_F(Compare, TakesRepeatsFromLabelsAndFromAStore) {
  const Finished stored = shell(
      "for name in a1 a2 b1 b2; do pixbench run --worker $FAULTY '*/right' --samples 3 --out $name "
      "--store store --machine =${name%?} --commit 0123456789; done");
  ASSERT_EQ(stored.status, 0) << stored.err;
  ASSERT_EQ(shell("pixbench compare a=a1 b=b1 a=a2 b=b2 --json >files.json && "
                  "pixbench compare store --price =a=2 --price =b=1 --out page")
                .status,
            0);
  const nlohmann::json files = fitting("files.json", "compare.schema.json");
  const nlohmann::json store = fitting("page/compare.json", "compare.schema.json");
  EXPECT_EQ(files["files"], (nlohmann::json{2, 2}));
  EXPECT_EQ(store["labels"], nlohmann::json::array({"=a", "=b"}));
  const double low = files["rows"][0]["interval"][1][0];
  EXPECT_NEAR(store["rows"][0]["interval"][1][0], low, 1e-9 * low);
  const nlohmann::json mean = store["geometric_means"][0];
  EXPECT_DOUBLE_EQ(mean["work_for_money"][1], 2 * mean["speed_up"][1].get<double>());
  EXPECT_THAT(read("page/compare.csv"), HasSubstr("\"'=b verdict\""));
}

TEST_F(Compare, SaysBrieflyWhyNothingIsInCommon) {
  const std::string run = "pixbench run --worker $FAULTY '*/right' --samples 3 --out ";
  ASSERT_EQ(shell(run + "a && " + run + "b --seed 2").status, 0);
  const Finished finished = shell("pixbench compare a b --out page");
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.out, AllOf(HasSubstr("other pixels"), Not(HasSubstr("EVERY VARIANT"))));
  EXPECT_THAT(read("page/report.html"), AllOf(HasSubstr("other pixels"), Not(HasSubstr("<table"))));
}

TEST_F(Compare, RefusesBadUsage) {
  write("empty.json", R"({"benchmarks": []})");
  write("gate.json", R"({"format": 1, "base": {}, "verdicts": []})");
  EXPECT_THAT(shell("pixbench compare empty.json empty.json --out page").out,
              HasSubstr("holds no benchmarks"));
  expect_refused("pixbench compare x=absent.json", "absent.json: No such file");
  expect_refused("pixbench compare x=empty.json --price y=3", "label 'y'");
  expect_refused("pixbench compare x=empty.json --price x=1,200", "not '");
  expect_refused("pixbench compare x=empty.json --across size", "setting 'size'");
  expect_refused("pixbench compare gate.json", "is a gate");
  expect_refused("pixbench compare empty.json --json --csv", "not both");
}

}  // namespace
}  // namespace pixbench::testing
