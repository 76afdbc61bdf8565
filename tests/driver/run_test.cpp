#include <algorithm>
#include <set>

#include "tests/support/programs.h"

namespace pixbench::testing {
namespace {

using Commands = ProgramTest;

using Counters = ProgramTest;

TEST_F(Counters, OfTheMedianAreStoredWithTheirMeanings) {
  if (shell("pixbench list median/highway").status != 0) GTEST_SKIP() << "Highway is left out";
  ASSERT_EQ(shell("pixbench run median/highway/auto --type f32 --size 64x64 --samples 1 --set "
                  "radius=1 --set radius=8 --set radius=255")
                .status,
            0);
  const auto run = results();
  EXPECT_EQ(run["results"][0]["counters"]["min_max_per_pixel"], 18);
  EXPECT_GT(run["results"][1]["counters"]["program_steps"], 100);
  EXPECT_GT(run["results"][2]["counters"]["scratch_bytes"], 574 * 574);
  EXPECT_EQ(run["algorithms"]["median"]["counters"].size(), 3U);
}

TEST_F(Commands, RunChecksAndTimesEveryAlgorithm) {
  const Finished finished = shell("pixbench run --size 97x61");
  ASSERT_EQ(finished.status, 0) << finished.out << finished.err;
  const auto run = results();
  std::set<std::string> timed;
  for (const auto& result : run["results"]) {
    EXPECT_NE(result["role"], "baseline");
    if (result["status"] != "ok") continue;
    timed.insert(result["algorithm"].get<std::string>());
    const auto samples = result["samples_s"].get<std::vector<double>>();
    EXPECT_EQ(result["best_s"], *std::min_element(samples.begin(), samples.end()));
    EXPECT_GT(result["floor_s"], 0);
  }
  EXPECT_THAT(timed, ::testing::IsSupersetOf({"bilateral_grid", "histogram", "local_laplacian",
                                              "median", "sobel", "transpose"}));
  EXPECT_THAT(finished.out, HasSubstr("median/u8/97x61/radius=1/scene/threads=all"));
  EXPECT_THAT(read("pixbench-results/report.html"), HasSubstr("data:image/png;base64,iVBOR"));
}

TEST_F(Commands, ResultsRecordWhatWasAskedAndWhatWasUsed) {
  ASSERT_EQ(shell("pixbench run --worker $FAULTY '*right' '*naive' --threads 3 --cache cold "
                  "--samples 2 --seed 7 --out a")
                .status,
            0);
  const auto run = results("a/results.json");
  const auto right = result_of(run, "invert/test/right");
  EXPECT_EQ(run["seed"], 7);
  EXPECT_EQ(std::tuple(right["threads"], right["threads_used"], right["cache"], right["batch"]),
            std::tuple(3, 3, "cold", 1));
  EXPECT_EQ(result_of(run, "invert/reference/naive")["threads_used"], 1);
  EXPECT_THAT(run["workers"]["faulty"]["flags"].get<std::string>(), HasSubstr("-falign-loops=64"));

  const std::string first_cpu = "$(grep -oP 'Cpus_allowed_list:\\s+\\K[0-9]+' /proc/self/status)";
  ASSERT_EQ(shell("pixbench run --worker $FAULTY '*right' --out b --cpus " + first_cpu).status, 0);
  const auto narrowed = result_of(results("b/results.json"), "invert/test/right");
  EXPECT_EQ(std::tuple(narrowed["threads"], narrowed["threads_used"]), std::tuple("all", 1));
  EXPECT_NE(narrowed["input_hash"], right["input_hash"]);
}

TEST_F(Commands, AVerySlowVariantGetsFewerSamplesAndSaysSo) {
  const Finished finished = shell("pixbench run --worker $FAULTY '*takes_long'");
  EXPECT_THAT(finished.out, ContainsRegex("slow: [0-9]+ samples"));
  EXPECT_LT(results()["results"][0]["samples_s"].size(), 20U);
}

TEST_F(Commands, TheReferenceIsTimedOnlyWithinItsBudget) {
  EXPECT_EQ(shell("pixbench run median/reference --type u8 --set radius=255 --size 64x64").status,
            77);
  EXPECT_EQ(results()["results"][0]["declined"], true);
}

TEST_F(Commands, ReportRebuildsThePageFromStoredDataAlone) {
  ASSERT_EQ(shell("pixbench run --worker $FAULTY '*right' '*corner' '*declines' --out a").status,
            1);
  ASSERT_EQ(shell("pixbench report a/results.json --out b").status, 0);
  EXPECT_EQ(read("b/report.html"), read("a/report.html"));
  write("a/saved.json", "\xef\xbb\xbf" + shell("sed 's/$/\\r/' a/results.json").out);
  ASSERT_EQ(shell("pixbench report a/saved.json --out c").status, 0);
  EXPECT_EQ(read("c/report.html"), read("a/report.html"));
  ASSERT_EQ(shell("rm -r a/thumbnails && pixbench report a a/saved.json").status, 0);
  EXPECT_THAT(read("a/report.html"), AllOf(HasSubstr("id=\"invert-2\""), Not(HasSubstr("<img"))));
}

TEST_F(Commands, ListGivesVariantsAndCasesAsJson) {
  const auto listing = nlohmann::json::parse(
      shell("pixbench list --json --worker $FAULTY '*right' '*missing_isa'").out);
  ASSERT_EQ(listing["variants"].size(), 2U);
  EXPECT_EQ(listing["variants"][0]["available"], false);
  EXPECT_THAT(listing["variants"][0]["reason"].get<std::string>(), HasSubstr("instruction sets"));
  EXPECT_EQ(listing["variants"][1]["available"], true);
  EXPECT_EQ(listing["cases"].size(), 1U);
}

TEST_F(Commands, AConfigFileGivesFlagsAndTheCommandLineWins) {
  write("flags.toml",
        "\xef\xbb\xbf"
        "filter = 'median'\r\ntype = ['u8',\r\n 'u16']\r\nsize = '4k'\r\n"
        "[set]\r\nradius = [2, 3]\r\n[list]\r\nthreads = 1\r\n[run]\r\nsamples = 3\r\n"
        "[tune]\r\nbudget = 5\r\n");
  const Finished finished = shell("pixbench list --config flags.toml --type f32");
  EXPECT_THAT(finished.out, AllOf(HasSubstr("median/f32/3840x2160/radius=3/scene/threads=1"),
                                  HasSubstr("2 cases")));
}

TEST_F(Commands, AStandaloneWorkerIsAGoogleBenchmarkProgram) {
  const Finished finished = shell(
      "pixbench-worker-cpu sobel/reference --size 64x48 --benchmark_filter=f32 "
      "--benchmark_min_time=0.001 --benchmark_format=json");
  ASSERT_EQ(finished.status, 0) << finished.err;
  const auto rows = nlohmann::json::parse(finished.out)["benchmarks"];
  ASSERT_EQ(rows.size(), 1U);
  EXPECT_EQ(rows[0]["name"], "sobel/reference/naive/f32/64x48/scene/threads=all/manual_time");
  EXPECT_GT(rows[0]["real_time"], 0);
}

}  // namespace
}  // namespace pixbench::testing
