#include "tests/support/repositories.h"

namespace pixbench::testing {
namespace {

class BisectTest : public RepositoryTest {
 protected:
  using Subjects = std::vector<std::string>;

  BisectTest() { EXPECT_EQ(in("my repo", "git tag good").status, 0); }

  /// Each commit's message is its number. One whose variants are "broken" does not build.
  void commit_each(const std::vector<std::string>& variants) {
    for (const std::string& each : variants) {
      const std::string script = read("my repo/make.sh");
      if (each == "broken") write("my repo/make.sh", "echo 'no such header' >&2; exit 1\n");
      // Two builds that are the same file are refused, so each gets a variant of its own.
      const std::string number = std::to_string(++commits);
      commit(std::string(each).append(" v").append(number).append("=1"), number);
      write("my repo/make.sh", script);
    }
  }

  [[nodiscard]] Finished bisect(const std::string& arguments = "good HEAD") const {
    return in("my repo",
              "pixbench bisect --build 'sh make.sh' --out ../out " + arguments + " '*/a' '*/b'");
  }

  [[nodiscard]] nlohmann::json bisection() const {
    return fitting("out/bisect.json", "bisect.schema.json");
  }

  [[nodiscard]] Subjects culprits() const {
    Subjects subjects;
    for (const nlohmann::json& culprit :
         bisection().at("culprits").get<std::vector<nlohmann::json>>())
      subjects.push_back(culprit["subject"]);
    return subjects;
  }

  int commits = 0;
};

TEST_F(BisectTest, FindsEachCulpritAndKeepsItsBuilds) {
  commit_each({"a=1 b=1", "a=1.5 b=1", "a=1.5 b=1", "broken", "a=1.5 b=1", "a=1.5 b=1", "a=1.5 b=2",
               "a=1.5 b=2"});
  const Finished first = bisect();
  EXPECT_EQ(first.status, 0) << first.err;
  ASSERT_EQ(culprits(), (Subjects{"2", "7"}));
  const nlohmann::json found = bisection();
  EXPECT_EQ(found["culprits"][0]["commit"], commit_of("HEAD~6"));
  EXPECT_NEAR(found["culprits"][0]["ratio"], 1.5, 1e-6);
  EXPECT_EQ(found["builds"], std::stoi(shell("wc -l <builds").out) + 1);
  EXPECT_THAT(first.out, AllOf(HasSubstr("2 commits made a case slower"), HasSubstr("Skipped"),
                               HasSubstr("no such header"), HasSubstr("There is no explanation")));
  EXPECT_EQ(in("my repo", "git status --porcelain --branch").out, "## main\n");

  write("builds", "");
  EXPECT_EQ(bisect().status, 0);
  EXPECT_EQ(culprits(), (Subjects{"2", "7"}));
  EXPECT_EQ(read("builds"), "");
}

TEST_F(BisectTest, NamesNoCommitUnlessItChangedInTheWaySought) {
  commit_each({"a=1 b=1", "a=0.5 b=1", "a=0.5 b=1"});
  write("my repo/variants", "a=9 b=9");
  EXPECT_THAT(bisect().out,
              AllOf(HasSubstr("No commit is named"), HasSubstr("uncommitted changes")));
  EXPECT_EQ(culprits(), Subjects{});
  EXPECT_EQ(bisect("--faster good HEAD").status, 0);
  EXPECT_EQ(culprits(), Subjects{"2"});
}

TEST_F(BisectTest, FollowsFirstParentsUnlessAskedToEnterAMerge) {
  EXPECT_EQ(in("my repo", "git switch -qc feature").status, 0);
  commit_each({"a=1 b=1", "a=2 b=1", "a=2 b=1"});
  // The branch takes in the main line after its culprit, and before it is merged itself.
  EXPECT_EQ(
      in("my repo",
         "git switch -q main && git commit -q --allow-empty -m Other && git switch -q feature && "
         "git merge -q --no-edit main && git switch -q main && git merge -q --no-ff -m '<b>Merge' "
         "feature")
          .status,
      0);
  EXPECT_EQ(bisect().status, 0);
  EXPECT_EQ(culprits(), Subjects{"<b>Merge"});
  EXPECT_THAT(read("out/report.html"),
              AllOf(HasSubstr("&lt;b&gt;Merge"), Not(HasSubstr("<b>Merge"))));
  EXPECT_EQ(bisect("--into-merges good HEAD").status, 0);
  EXPECT_EQ(culprits(), Subjects{"2"});
  EXPECT_THAT(bisect("feature~3 HEAD").out, HasSubstr("GOOD is on a branch"));
}

TEST_F(BisectTest, ResumesAfterAnInterruption) {
  write("my repo/make.sh", read("my repo/make.sh") +
                               "if [ $(wc -l <\"$TOP/builds\") = 4 ]; then kill -INT $(cat "
                               "\"$TOP/driver\"); sleep 60; fi\n");
  commit_each(
      {"a=1 b=1", "a=1 b=1", "a=1 b=1", "a=1 b=1", "a=1 b=1", "a=2 b=1", "a=2 b=1", "a=2 b=1"});
  EXPECT_EQ(in("my repo", "git tag -f good HEAD~7").status, 0);
  const std::string command = "pixbench bisect good HEAD --build 'sh make.sh' --out ../out '*/a'";
  write("start.sh", "echo $$ >../driver; exec " + command);
  const Finished stopped = in("my repo", "sh ../start.sh");
  EXPECT_EQ(stopped.status, 130);
  EXPECT_THAT(stopped.out, HasSubstr("The same command resumes it"));
  const nlohmann::json before = bisection();
  EXPECT_EQ(before["complete"], false);
  EXPECT_THAT(in("my repo", command + " --no-explain").err, HasSubstr("Resuming"));
  EXPECT_EQ(culprits(), Subjects{"6"});
  EXPECT_EQ(bisection()["tests"].at(0), before["tests"].at(0));
}

TEST_F(BisectTest, RefusesARangeThatCannotBeSearched) {
  commit_each({"a=2 b=1", "broken"});
  const auto expect_range_refused = [&](const std::string& range, const std::string& cause) {
    expect_refused("cd 'my repo' && pixbench bisect --build 'sh make.sh' --out ../out " + range,
                   cause);
  };
  expect_range_refused("HEAD good", "is not an ancestor");
  expect_range_refused("HEAD HEAD", "the same commit");
  expect_range_refused("nowhere HEAD", "nowhere");
  expect_range_refused("good HEAD", "no such header");
}

}  // namespace
}  // namespace pixbench::testing
