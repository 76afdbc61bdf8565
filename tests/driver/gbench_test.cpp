#include <filesystem>
#include <regex>

#include <fmt/format.h>

#include "harness/base/text.h"
#include "tests/support/gates.h"

namespace pixbench::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

class BenchmarkGate : public GateTest {
 protected:
  void write_script(const std::string& name, const std::string& commands) const {
    write(name, "#!/bin/sh\n" + commands + "\n");
    std::filesystem::permissions(folder / name, std::filesystem::perms::owner_all);
  }

  void write_program(const std::string& name, const std::string& benchmarks,
                     const std::string& executable = PIXBENCH_SCRIPTED_BENCHMARKS "_aligned",
                     const std::string& prologue = "") const {
    write_script(name,
                 prologue + "exec " +
                     shell_command({"env", "BENCHMARKS=" + benchmarks, "TURNS=turns", executable}) +
                     " \"$@\"");
  }

  /// Writes a stand-in for another version of the library, whose one benchmark is called `a`.
  void write_stand_in(const std::string& name, const std::string& context, const std::string& row,
                      const std::string& log = "") const {
    write(name + ".json",
          R"({"context": {)" + context + R"(}, "benchmarks": [{"name": "a", )" + row + "}]}");
    write_script(name, "case \"$*\" in *'^$') ;; *list_tests*) echo a ;; *--v=2) echo '" + log +
                           "' >&2 ;; *benchmark_out=*) cat $0.json >&3 ;; esac");
  }

  [[nodiscard]] Finished gate_written(const std::string& flags = "") const {
    // The gate must override these variables, because either one would leave the report empty.
    return shell(
        "export BENCHMARK_LIST_TESTS=true BENCHMARK_FILTER=none; pixbench gate --gbench --base "
        "./old --candidate new " +
        flags);
  }

  [[nodiscard]] Finished gate_programs(const std::string& base, const std::string& candidate,
                                       const std::string& flags = "") const {
    write_program("old", base);
    write_program("new", candidate);
    return gate_written(flags);
  }

  /// Returns a field of each verdict, by the benchmark's name without the library's suffixes.
  template <class T = std::string>
  [[nodiscard]] std::map<std::string, T> by_name(const char* field = "verdict") const {
    std::map<std::string, T> found;
    const nlohmann::json file = gate_json();
    const std::regex suffixes("/(manual_time|(iterations|repeats|threads):[0-9]+)");
    for (const nlohmann::json& each : file["verdicts"])
      found[std::regex_replace(each["variant"].get<std::string>(), suffixes, "")] = each[field];
    return found;
  }

  [[nodiscard]] std::vector<std::string> sentences(const char* field) const {
    return gate_json().value(field, std::vector<std::string>{});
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
  // The first two processes of each side choose the method.
  const std::string orders =
      shell("uniq turns | tail -n +5 | cut -d' ' -f2 | xargs -n2 | sort -u").out;
  EXPECT_EQ(orders, "100 101\n101 100\n");
  EXPECT_EQ(std::stoi(shell("cut -d' ' -f1 turns | sort -u | wc -l").out),
            4 + 2 * gate_json()["verdicts"][0]["pairs"].get<int>());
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

TEST_F(BenchmarkGate, SetUpInTheFirstCallNeitherHidesNorMakesASlowdown) {
  const std::string once = " set_up 150000 set_up_calls 1";
  const std::vector<std::pair<std::string, std::string>> kinds{
      {"adaptive", ""},
      {"fixed", " iterations 10"},
      {"unrepeated", " iterations 10 repetitions 1"},
      {"aggregated", " iterations 10 repetitions 2 aggregates_only 1"},
      {"threaded", " threads 2"}};
  std::string base;
  std::string candidate;
  for (const auto& [kind, settings] : kinds) {
    base += fmt::format("{0}_both=1{1}{2}\n{0}_base=1{1}{2}\n{0}_candidate=1{1}\n", kind, settings,
                        once);
    candidate += fmt::format("{0}_both=3{1}{2}\n{0}_base=3{1}\n{0}_candidate=1{1}{2}\n", kind,
                             settings, once);
  }
  EXPECT_EQ(gate_programs(base, candidate).status, 1);
  const auto ratios = by_name<double>("ratio");
  ASSERT_EQ(ratios.size(), 3 * kinds.size());
  for (const auto& [name, ratio] : ratios)
    EXPECT_NEAR(ratio, name.ends_with("candidate") ? 1 : 3,
                name.ends_with("candidate") ? 0.01 : 0.12)
        << name;
}

TEST_F(BenchmarkGate, SubtractsSetUpThatSeveralCallsPay) {
  const std::string every = " set_up 150000\n";
  const std::string twice = " set_up 5000 set_up_calls 2\n";
  EXPECT_EQ(gate_programs("both=100" + every + "base=100" + every + "candidate=100\n" + "twice=1" +
                              twice + "long=150000",
                          "both=110" + every + "base=110\n" + "candidate=100" + every +
                              "twice=1.1" + twice + "long=165000")
                .status,
            1);
  const auto ratios = by_name<double>("ratio");
  ASSERT_EQ(ratios.size(), 5);
  for (const auto& [name, ratio] : ratios)
    EXPECT_NEAR(ratio, name == "candidate" ? 1 : 1.1, 0.01) << name;
  EXPECT_THAT(sentences("notices"), AllOf(::testing::Contains(HasSubstr("first iteration of both")),
                                          ::testing::Each(Not(HasSubstr("of long")))));
}

TEST_F(BenchmarkGate, AnErrorInAnyCallFails) {
  std::string base;
  std::string candidate;
  Verdicts expected{{"mended", "base_failed"}, {"fresh", "failed"}};
  for (const auto& [name, settings, error] : std::vector<std::array<std::string, 3>>{
           {"first", "100 iterations 10", "error_in_call 1"},
           {"second", "100 iterations 10", "error_in_call 2"},
           {"third", "100 iterations 10", "error_in_call 3"},
           {"adaptive", "100 repetitions 5", "error_in_call 7"},
           {"long", "2000000", "error_from_call 2"},
           {"hidden", "100 iterations 10 repetitions 9 aggregates_only 1", "error_from_call 7"}}) {
    base += fmt::format("{}={}\n", name, settings);
    candidate += fmt::format("{}={} {}\n", name, settings, error);
    expected[name] = "failed";
  }
  EXPECT_EQ(gate_programs(base + "mended=100 error_in_call 3",
                          candidate + "mended=100\nfresh=100 error_in_call 3")
                .status,
            1);
  EXPECT_EQ(by_name(), expected);
}

TEST_F(BenchmarkGate, LooksForErrorsBehindAggregatesAndSaysThatTheyCanHide) {
  const std::string row =
      R"("run_type": "aggregate", "run_name": "a", "aggregate_name": "mean", "real_time": 5)";
  const std::string binding = "symbol _ZN9benchmark5State13SkipWithErrorEPKc\n";
  const std::string call = "-- LOG(2): Ran in 0/0.5\n";
  write_stand_in("old", "", row, call);
  write_stand_in("new", "", row, binding + call);
  EXPECT_EQ(gate_written().status, 0);
  EXPECT_THAT(sentences("notices"), ::testing::Contains(HasSubstr("DisplayAggregatesOnly")));
  for (const std::string& log : {call + "-- LOG(2): Ran in 0/0", call + binding}) {
    write_stand_in("new", "", row, log);
    EXPECT_THAT(gate_written().out, HasSubstr("which its aggregates leave out")) << log;
    EXPECT_EQ(by_name(), (Verdicts{{"a", "failed"}}));
  }
}

TEST_F(BenchmarkGate, ComparesThreadsAcrossVersionsOfTheLibrary) {
  for (const auto& [earlier, later] : {std::pair("old", "new"), {"new", "old"}}) {
    write_stand_in(earlier, "", R"("threads": 4, "real_time": 25)");
    write_stand_in(later, R"("library_version": "v1.9.1", "json_schema_version": 1)",
                   R"("threads": 4, "real_time": 101)");
    EXPECT_EQ(gate_written().status, 0);
    EXPECT_EQ(by_name(), (Verdicts{{"a", "same"}}));
    EXPECT_THAT(sentences("notices"),
                ::testing::Contains(AllOf(HasSubstr("v1.9.1"), HasSubstr("before 1.8.4"))));
  }
}

TEST_F(BenchmarkGate, AnnouncesRemovedRenamedAndNewlySkippedBenchmarks) {
  EXPECT_EQ(gate_programs("a=100\nb=100 iterations 10\nc=100", "a=100\nb=100 iterations 2\nd=100",
                          "--exclude c")
                .status,
            0);
  EXPECT_THAT(sentences("rule_changes"),
              ElementsAre(AllOf(HasSubstr("removed or renamed the benchmark b/iterations:10"),
                                HasSubstr("It added b/iterations:2/manual_time."))));

  write_stand_in("old", "", R"("real_time": 5)");
  write_stand_in("new", "", R"("skipped": true, "skip_message": "no GPU")");
  EXPECT_EQ(gate_written().status, 1);
  EXPECT_EQ(gate_written("--accept a").status, 0);
  EXPECT_THAT(sentences("rule_changes"),
              ElementsAre(AllOf(HasSubstr("skips the benchmark a"), HasSubstr("no GPU"))));
}

TEST_F(BenchmarkGate, TakesNoLineOfTheProgramsOwnForABenchmark) {
  write_program("old", "a=100", PIXBENCH_SCRIPTED_BENCHMARKS, "echo Version 1; echo Process $$\n");
  write_program("new", "a=100", PIXBENCH_SCRIPTED_BENCHMARKS, "echo Version 2; echo Process $$\n");
  EXPECT_EQ(gate_written().status, 0);
  EXPECT_EQ(by_name(), (Verdicts{{"a", "same"}}));
  EXPECT_THAT(sentences("rule_changes"), IsEmpty());
}

TEST_F(BenchmarkGate, SaysFirstWhichSideIsNotAligned) {
  const std::string plain = PIXBENCH_SCRIPTED_BENCHMARKS;
  for (const char* copy : {"cp", "objcopy --strip-all"}) {
    SCOPED_TRACE(copy);
    ASSERT_EQ(shell(fmt::format("{0} {1} plain && {0} {2} aligned", copy, shell_command({plain}),
                                shell_command({plain + "_aligned"})))
                  .status,
              0);
    const Finished direct =
        shell("BENCHMARKS=a=100 pixbench gate --gbench --base aligned --candidate plain");
    EXPECT_EQ(direct.status, 0);
    EXPECT_TRUE(direct.out.starts_with("Notice: The candidate's code is not aligned"))
        << direct.out;
    EXPECT_THAT(sentences("notices"), ElementsAre(HasSubstr("-falign-functions=64")));

    write_program("old", "a=100", "./plain");
    write_program("new", "a=100", "./aligned");
    EXPECT_EQ(gate_written().status, 0);
    EXPECT_THAT(sentences("notices"), ElementsAre(HasSubstr("The base's code is not aligned")));
  }
  write_stand_in("old", R"("executable": "old.json")", R"("real_time": 5)");
  write_stand_in("new", R"("executable": "aligned")", R"("real_time": 5)");
  EXPECT_EQ(gate_written().status, 0);
  EXPECT_THAT(sentences("notices"), ElementsAre(HasSubstr("base's code is aligned is unknown")));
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
