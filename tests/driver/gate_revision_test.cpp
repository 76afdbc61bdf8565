#include "harness/base/text.h"
#include "tests/support/repositories.h"

namespace pixbench::testing {
namespace {

class RevisionGateTest : public RepositoryTest {
 protected:
  [[nodiscard]] Finished gate_against(const std::string& revision, const std::string& flags = "",
                                      const std::string& place = "my repo") const {
    return in(place, "pixbench gate --out \"$TOP/pixbench-gate\" --build 'sh make.sh' --base-rev " +
                         shell_command({revision}) + " " + flags);
  }
};

TEST_F(RevisionGateTest, GatesTheWorkingTreeAndLeavesItAlone) {
  write("my repo/staged", "text");
  commit("a=1 b=1", "Second");
  write("my repo/variants", "a=1 b=2");
  write("my repo/staged", "other text");
  const std::string state =
      "git status --porcelain --branch && git stash list && git for-each-ref && cat variants && "
      "git diff --cached";
  const std::string before = in("my repo", "mkdir deep && git add staged && " + state).out;
  EXPECT_EQ(gate_against("HEAD~1", "", "my repo/deep").status, 1);
  EXPECT_EQ(verdicts(), (Verdicts{{"a", "same"}, {"b", "slower"}}));
  EXPECT_EQ(in("my repo", state).out, before);

  const auto file = gate_json();
  EXPECT_EQ(file["base"]["source"]["commit"], commit_of("HEAD~1"));
  EXPECT_EQ(file["source"]["commit"], commit_of("HEAD"));
  EXPECT_EQ(file["source"]["dirty"], true);
  EXPECT_EQ(file["source"]["branch"], "main");
  EXPECT_EQ(file["build"]["command"], "sh make.sh");
  EXPECT_EQ(
      in("my repo", file["verdicts"][1]["rerun"].get<std::string>() + " --out ../again").status, 1);
  EXPECT_EQ(verdicts("again"), (Verdicts{{"b", "slower"}}));
}

TEST_F(RevisionGateTest, BuildsABaseOnlyWhenSomethingChanged) {
  commit("a=2 b=1", "Second");
  const auto builds_for = [&](const std::string& command) {
    write("builds", "");
    EXPECT_LE(in("my repo", command).status, 1) << command;
    return read("builds");
  };
  const std::string gate = "pixbench gate --out ../pixbench-gate --build 'sh make.sh' --base-rev ";
  EXPECT_EQ(builds_for(gate + "HEAD~1"), "candidate\nbase\n");
  EXPECT_EQ(builds_for(gate + "HEAD~1"), "candidate\n");
  EXPECT_EQ(verdicts()["a"], "slower");
  EXPECT_EQ(builds_for(gate + "HEAD"), "candidate\nbase\n");
  EXPECT_EQ(verdicts()["a"], "same");
  EXPECT_EQ(builds_for("CXXFLAGS=-O1 " + gate + "HEAD"), "candidate\nbase\n");
  EXPECT_EQ(builds_for("rm -rf .git/pixbench; CXXFLAGS=-O1 " + gate + "HEAD"), "candidate\nbase\n");
}

TEST_F(RevisionGateTest, ABuildThatMissesADependencyGivesNoOlderBase) {
  write("my repo/make.sh", "[ ! -e build ] || exit 0\n" + read("my repo/make.sh"));
  commit("a=1 b=1", "Build lazily");
  commit("a=2 b=1", "Slow it");
  EXPECT_EQ(gate_against("HEAD~1").status, 1);
  EXPECT_EQ(gate_against("HEAD").status, 0);
  // With this flag the base keeps the files of the build before.
  EXPECT_EQ(gate_against("HEAD~1", "--incremental").status, 0);
}

TEST_F(RevisionGateTest, WorksWithASubmoduleFromALinkedWorktreeAndInAHook) {
  preamble +=
      "export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=protocol.file.allow GIT_CONFIG_VALUE_0=always; ";
  EXPECT_EQ(shell("git init -q library").status, 0);
  commit("a=1 b=1", "First", "library");
  EXPECT_EQ(in("my repo",
               "git submodule add -q ../library && sed -i 's|cat variants|cat library/variants|' "
               "make.sh && git commit -qam Use && git worktree add -q ../linked && cd ../linked && "
               "git submodule update -q --init")
                .status,
            0);
  write("linked/library/variants", "a=1 b=2");
  write("my repo/.git/hooks/post-checkout", "#!/bin/sh\ntouch \"$TOP/hit\"\n");
  write("my repo/.git/hooks/pre-commit",
        "#!/bin/sh\nexec pixbench gate --base-rev HEAD --build 'sh make.sh' --out "
        "../pixbench-gate\n");
  const std::string settings = read("my repo/.git/config");
  EXPECT_EQ(in("linked",
               "chmod +x '../my repo/.git/hooks'/p{re-commit,ost-checkout} && echo new >staged && "
               "git add staged && git commit -qm Slow")
                .status,
            1);
  EXPECT_EQ(verdicts(), (Verdicts{{"a", "same"}, {"b", "slower"}}));
  EXPECT_EQ(in("linked", "git diff --cached --name-only").out, "staged\n");
  EXPECT_EQ(read("my repo/.git/config"), settings);
  EXPECT_FALSE(std::filesystem::exists(folder / "hit"));
}

TEST_F(RevisionGateTest, AFailingBuildIsNeverAVerdict) {
  const auto expect_failure = [&](const std::string& side, const std::string& cause) {
    const Finished finished = gate_against("HEAD");
    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.err, AllOf(HasSubstr(cause), HasSubstr("variants: No such file"),
                                    HasSubstr("build-" + side + ".log")));
    EXPECT_FALSE(std::filesystem::exists(folder / "pixbench-gate/gate.json"));
  };
  EXPECT_EQ(gate_against("HEAD").status, 0);
  EXPECT_EQ(in("my repo", "git rm -q variants").status, 0);
  expect_failure("candidate", "the working tree does not build");
  EXPECT_EQ(in("my repo", "git commit -qm Break && echo a=1 >variants").status, 0);
  expect_failure("base", "the base (");
  expect_failure("base", "the base (");
}

TEST_F(RevisionGateTest, RefusesWhatWouldNotCompareTwoBuilds) {
  const std::string gate = "cd 'my repo' && pixbench gate --out ../pixbench-gate --base-rev ";
  expect_refused(gate + "HEAD", "needs --build");
  expect_refused(gate + "nowhere --build true", "'nowhere' is no commit");
  expect_refused(gate + "HEAD --build true", "left nothing at build");
  expect_refused(gate + "HEAD --build true --candidate ../elsewhere", "outside the repository");
  expect_refused(gate + "HEAD --build 'mkdir -p \"$TOP/one\" && ln -sfn \"$TOP/one\" build'",
                 "compare a build with itself");
  expect_refused("pixbench gate --base-rev HEAD --build true", "not a git repository");
  expect_refused("mkdir -p mine/tree && " + gate + "HEAD --build true --base-dir ../mine",
                 "might overwrite its files");
}

TEST_F(RevisionGateTest, NamesAndMessagesStayText) {
  const std::string branch = "x$(touch${IFS}hit)`touch${IFS}hit`;<b>";
  EXPECT_EQ(in("my repo", "git branch " + shell_command({branch})).status, 0);
  commit("a=2 b=1",
         "Slow\n\nPerf-Accept: */a $(touch ../hit) <b>\nPerf-Accept: --strict;touch${IFS}../hit");
  EXPECT_EQ(gate_against(branch).status, 0);
  EXPECT_EQ(verdicts()["a"], "accepted");
  EXPECT_EQ(shell("find . -name hit").out, "");
}

TEST_F(RevisionGateTest, AShallowCloneRevivesNoAcceptance) {
  commit("a=1 b=1", "Handle NaN\n\nPerf-Accept: */a it handles NaN now");
  commit("a=1 b=1", "Later work");
  EXPECT_EQ(shell("git clone -q \"file://$PWD/my repo\" job").status, 0);
  commit("a=2 b=1", "Slow, with no trailer", "job");
  commit("a=1 b=1", "Main moves on");
  EXPECT_EQ(in("job", "git fetch -q --depth 1 origin main").status, 0);
  const Finished finished = gate_against("origin/main", "", "job");
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.err, HasSubstr("git fetch --unshallow"));
  EXPECT_THAT(read("pixbench-gate/summary.md"), HasSubstr("Perf-Accept"));

  // A commit on top of the base is new for certain, however shallow the clone is.
  EXPECT_EQ(shell("git clone -q --depth 1 \"file://$PWD/my repo\" thin").status, 0);
  commit("a=2 b=1", "Slow\n\nPerf-Accept: */a on purpose", "thin");
  EXPECT_EQ(gate_against("origin/main", "", "thin").status, 0);
  EXPECT_THAT(gate_against("HEAD~3", "", "thin").err, HasSubstr("git fetch --unshallow"));
}

TEST_F(RevisionGateTest, TheHistoryConfirmsWithTheRecordedCommand) {
  for (const char* variants : {"a=1.015", "a=1.03", "a=1.045", "a=1.06"}) {
    commit(variants + std::string(" b=1"), "Creep");
    EXPECT_EQ(gate_against("HEAD~1", "--store ../store").status, 0);
  }
  EXPECT_THAT(shell("pixbench history show --store store").out,
              HasSubstr("--build 'sh make.sh' --candidate build invert/test/a"));
}

}  // namespace
}  // namespace pixbench::testing
