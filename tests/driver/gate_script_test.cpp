#include "harness/base/text.h"
#include "tests/support/gates.h"

namespace pixbench::testing {
namespace {

/// A repository with the real scripts/gate, whose "build" makes a scripted worker from one file.
class GateScriptTest : public GateTest {
 protected:
  GateScriptTest() {
    write("build", std::string(R"sh(#!/bin/sh -e
cd "$(dirname "$0")/.."
mkdir -p build/release/bin
ln -sf ")sh") + PIXBENCH_BIN R"sh(/pixbench" build/release/bin/pixbench
variants=$(cat variants)
printf '#!/bin/sh\nVARIANTS="%s" exec "%s" "$@"\n' "$variants" ")sh" PIXBENCH_SCRIPTED_WORKER
                             R"sh(" >build/release/bin/pixbench-worker-x
chmod +x build/release/bin/pixbench-worker-x
echo "$PIXBENCH_CMAKE_FLAGS" >build/flags
printf 'OTHER:BOOL=ON\nPIXBENCH_HALIDE_ISAS:STRING=avx2\n' >build/release/CMakeCache.txt
)sh");
    EXPECT_EQ(shell("git init -q -b main 'my repo' && cd 'my repo' && mkdir scripts && install "
                    "../build scripts && "
                    "cp " PIXBENCH_SOURCE "/scripts/gate scripts && echo /build/ >.gitignore")
                  .status,
              0);
    commit("a=1 b=1", "First");
  }

  [[nodiscard]] Finished in_repository(const std::string& command) const {
    return shell("cd 'my repo' && " + command);
  }

  void commit(const std::string& variants, const std::string& message) const {
    write("my repo/variants", variants);
    const Finished finished =
        in_repository("git add -A && git -c user.name=test -c user.email=test@invalid commit -qm " +
                      shell_command({message}));
    EXPECT_EQ(finished.status, 0) << finished.err;
  }

  [[nodiscard]] int gate_against(const std::string& revision) const {
    return in_repository("scripts/gate " + revision + " --out ../pixbench-gate").status;
  }
};

TEST_F(GateScriptTest, GatesUncommittedWorkAndLeavesItAlone) {
  write("my repo/variants", "a=1 b=2");
  write("my repo/staged", "text");
  const std::string state =
      "git status --porcelain --branch && git stash list && git branch && cat variants";
  const std::string before = in_repository("git add staged && " + state).out;
  EXPECT_EQ(gate_against("HEAD"), 1);
  EXPECT_EQ(verdicts(), (Verdicts{{"a", "same"}, {"b", "slower"}}));
  EXPECT_THAT(gate_json()["verdicts"][1]["rerun"].get<std::string>(),
              ContainsRegex("^scripts/gate [0-9a-f]{12} invert/test/b "));

  EXPECT_EQ(read("my repo/build/gate/tree/build/flags"), "-DPIXBENCH_HALIDE_ISAS:STRING=avx2\n");

  // Without its own .git, git would take the cached folder for part of the user's tree.
  EXPECT_EQ(in_repository("rm build/gate/tree/.git").status, 0);
  EXPECT_EQ(gate_against("HEAD"), 1);
  EXPECT_EQ(in_repository("rm -r build").status, 0);
  EXPECT_EQ(gate_against("HEAD"), 1);
  EXPECT_EQ(in_repository(state).out, before);
}

TEST_F(GateScriptTest, AnAcceptanceLapsesOnceMerged) {
  commit("a=2 b=2",
         "Mend rounding\n\nPerf-Accept: '*/a' it rounds now\nperf-accept: invert/test/b "
         "likewise\nPerf-Accept: '*/cuda/*', which is not built here");
  EXPECT_EQ(gate_against("HEAD~1"), 0);
  EXPECT_EQ(verdicts(), (Verdicts{{"a", "accepted"}, {"b", "accepted"}}));
  commit("a=3 b=2", "Slow it again");
  EXPECT_EQ(gate_against("HEAD~1"), 1);
  EXPECT_EQ(verdicts(), (Verdicts{{"a", "slower"}, {"b", "same"}}));
}

TEST_F(GateScriptTest, AStrictGateTakesNoAcceptanceFromACommit) {
  commit("a=2 b=1", "Slow it\n\nPerf-Accept: '*/a' it rounds now");
  EXPECT_THAT(in_repository("scripts/gate HEAD~1").err, HasSubstr("accepts a slowdown"));
  EXPECT_THAT(in_repository("env -u PIXBENCH_SIMULATED_CLOCK scripts/gate HEAD~1 --strict").err,
              AllOf(HasSubstr("build of the base"), Not(HasSubstr("accepts a slowdown"))));
}

TEST_F(GateScriptTest, RefusesWhatItCannotBuild) {
  expect_refused("'my repo/scripts/gate'", "usage");
  expect_refused("'my repo/scripts/gate' nowhere", "'nowhere' is no commit");
  expect_refused("rm 'my repo/variants'; 'my repo/scripts/gate' HEAD",
                 "the working tree does not build");
}

}  // namespace
}  // namespace pixbench::testing
