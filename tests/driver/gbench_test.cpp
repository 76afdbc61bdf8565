#include <filesystem>

#include <boost/algorithm/string/erase.hpp>

#include "harness/base/text.h"
#include "tests/support/gates.h"

namespace pixbench::testing {
namespace {

class BenchmarkGate : public GateTest {
 protected:
  [[nodiscard]] Finished gate_programs(const std::string& base, const std::string& candidate,
                                       const std::string& flags = "") const {
    for (const auto& [name, benchmarks] : {std::pair("old", base), {"new", candidate}}) {
      write(name, "#!/bin/sh\nexec " +
                      shell_command({"env", "BENCHMARKS=" + benchmarks, "TURNS=turns",
                                     PIXBENCH_SCRIPTED_BENCHMARKS}) +
                      " \"$@\"\n");
      std::filesystem::permissions(folder / name, std::filesystem::perms::owner_all);
    }
    // The gate must override these variables, because either one would leave the report empty.
    return shell(
        "export BENCHMARK_LIST_TESTS=true BENCHMARK_FILTER=none; pixbench gate --gbench --base "
        "./old --candidate new " +
        flags);
  }

  [[nodiscard]] Verdicts by_name() const {
    Verdicts found;
    const nlohmann::json file = gate_json();
    for (const nlohmann::json& each : file["verdicts"]) {
      const std::string name = each["variant"];
      found[boost::erase_first_copy(name, "/manual_time")] = each["verdict"];
    }
    return found;
  }
};

TEST_F(BenchmarkGate, GivesEveryVerdictAndMarksItUnchecked) {
  const Finished finished = gate_programs(
      "a=100\nslow=100\nquick=100\ngone=100\nbreaks=100\ncrashes=100\nhangs=100\nmended=error",
      "a=103\nslow=110\nquick=80\nfresh=100\nbreaks=error\ncrashes=crash\nhangs=hang\nmended=100",
      "--timeout 3");
  EXPECT_EQ(finished.status, 1) << finished.err;
  EXPECT_EQ(by_name(), (Verdicts{{"a", "same"},
                                 {"slow", "slower"},
                                 {"quick", "faster"},
                                 {"gone", "removed"},
                                 {"fresh", "added"},
                                 {"breaks", "failed"},
                                 {"crashes", "failed"},
                                 {"hangs", "failed"},
                                 {"mended", "base_failed"}}));
  EXPECT_EQ(gate_json()["checked"], false);
  EXPECT_THAT(finished.out, AllOf(HasSubstr("no input file"), HasSubstr("Aborted"),
                                  HasSubstr("no answer in 3 s"), Not(HasSubstr("its check"))));
  for (const char* name : {"report.html", "summary.md", "junit.xml"})
    EXPECT_THAT(read(std::string("pixbench-gate/") + name), HasSubstr("unchecked")) << name;
}

TEST_F(BenchmarkGate, TakesEachSampleBlockInAFreshProcessAndInShuffledOrder) {
  ASSERT_EQ(gate_programs("a=100", "a=101").status, 0);
  const std::string orders = shell("uniq turns | cut -d' ' -f2 | xargs -n2 | sort -u").out;
  EXPECT_EQ(orders, "100 101\n101 100\n");
  EXPECT_EQ(std::stoi(shell("cut -d' ' -f1 turns | sort -u | wc -l").out),
            2 * gate_json()["verdicts"][0]["pairs"].get<int>());
}

TEST_F(BenchmarkGate, NamesStayTextAndTheRerunPicksJustOne) {
  const std::string odd = "BM<int[3], (a|b)*>/$x+'é'{1}\\.";
  EXPECT_EQ(gate_programs(odd + "=100\nb=100\nb=100", odd + "=150\nb=100\nb=50").status, 1);
  EXPECT_EQ(by_name(), (Verdicts{{odd, "slower"}, {"b", "same"}, {"b #2", "faster"}}));
  EXPECT_THAT(read("pixbench-gate/report.html"), Not(HasSubstr("BM<int")));
  EXPECT_EQ(shell(gate_json()["verdicts"][0]["rerun"]).status, 1);
  EXPECT_EQ(by_name(), (Verdicts{{odd, "slower"}}));
}

TEST_F(BenchmarkGate, TakesFiltersThresholdsAcceptancesShardsAndAStore) {
  const std::string base = "a/1=100\na/2=100\nb=100\nc=100";
  const std::string candidate = "a/1=110\na/2=110\nb=110\nc=110";
  EXPECT_EQ(gate_programs(base, candidate,
                          "a b --exclude a/2 --threshold 'a=20%' --accept b --store kept")
                .status,
            0);
  EXPECT_EQ(by_name(), (Verdicts{{"a/1", "same"}, {"b", "accepted"}}));
  EXPECT_THAT(shell("pixbench report kept/*.json --out again && cat again/summary.md").out,
              HasSubstr("unchecked"));
  EXPECT_EQ(gate_programs(base, candidate, "--shard 2/2").status, 1);
  EXPECT_EQ(by_name(), (Verdicts{{"a/2", "slower"}, {"c", "slower"}}));
}

TEST_F(BenchmarkGate, RefusesWhatItCannotGate) {
  EXPECT_THAT(gate_programs("blur=1", "blur=1", "blru").err, HasSubstr("unknown benchmark 'blru'"));
  const std::string start = "pixbench gate --gbench --candidate new --base ";
  expect_refused(start + "old --size 4k", "--size does not go with --gbench");
  expect_refused(start + "old --ranks 2", "--ranks does not go with --gbench");
  expect_refused(start + "absent", "absent: No such file");
  expect_refused(start + ".", "not a folder");
  expect_refused(start + "/bin/true", "it lists no Google Benchmark");
  expect_refused(start + "/bin/false", "exited with status 1");
  expect_refused("pixbench gate --gbench --base old", "one --base and one --candidate");
  expect_refused("pixbench gate --base old --min-time 1", "only for --gbench");
}

}  // namespace
}  // namespace pixbench::testing
