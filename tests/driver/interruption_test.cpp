// Tests how a run handles signals, and how it resumes afterwards.

#include "tests/support/programs.h"

namespace pixbench::testing {
namespace {

class Interruption : public ProgramTest {
 protected:
  // The worker is a copy, so that its processes can be told from those of other tests.
  static constexpr const char* slow_run =
      "pixbench run --worker $PWD/pixbench-worker-own '*takes_long' --samples 3 --size 8x8 --size "
      "9x9";

  /// Signals the command once `ready` succeeds and a worker is running. Returns 99 if a worker
  /// outlives the command.
  [[nodiscard]] int signalled(const std::string& command, const std::string& ready,
                              const std::string& signal) const {
    return shell(
               "cp $FAULTY pixbench-worker-own; set -m; : >progress; " + command +
               " 2>progress & "
               "own() { ls -l /proc/[0-9]*/exe 2>/dev/null | grep -q $PWD/pixbench-worker-own; }; "
               "until " +
               ready + " && own; do kill -0 $! || exit 98; sleep 0.01; done; kill -" + signal +
               " $!; wait $!; status=$?; "
               "for try in $(seq 500); do own || exit $status; sleep 0.01; done; exit 99")
        .status;
  }

  [[nodiscard]] int signalled_in_second_case(const std::string& signal) const {
    return signalled(slow_run, "grep -q 9x9 progress", signal);
  }
};

TEST_F(Interruption, KeepsWhatWasMeasuredAndLeavesNoWorker) {
  for (const auto& [signal, status] :
       {std::pair("INT", 130), {"TERM $!; kill -TERM $!; kill -TERM", 143}}) {
    std::filesystem::remove_all(folder / "pixbench-results");
    EXPECT_EQ(signalled_in_second_case(signal), status);
    const auto run = results();
    EXPECT_EQ(run["complete"], false);
    ASSERT_EQ(run["results"].size(), 1U);
    EXPECT_EQ(run["results"][0]["status"], "ok");
  }
}

TEST_F(Interruption, KeepsAFailureOfTheUnfinishedCase) {
  EXPECT_EQ(
      signalled("pixbench run --worker $PWD/pixbench-worker-own '*/crashes' '*hangs_with_a_daemon'",
                "test -e forked", "INT"),
      130);
  const auto run = results();
  ASSERT_EQ(run["results"].size(), 1U);
  EXPECT_EQ(run["results"][0]["status"], "crashed");
}

TEST_F(Interruption, BeforeAnyResultKeepsAnEarlierFile) {
  const std::string hanging = "pixbench run --worker $PWD/pixbench-worker-own '*hangs'";
  EXPECT_EQ(signalled(hanging, "grep -q 67x45 progress", "INT"), 130);
  EXPECT_EQ(results()["complete"], false);
  ASSERT_EQ(shell("pixbench run --worker $FAULTY '*right'").status, 0);
  EXPECT_EQ(signalled(hanging, "grep -q 67x45 progress", "INT"), 130);
  EXPECT_EQ(results()["complete"], true);
}

TEST_F(Interruption, AfterAKillResumeGoesOnFromTheLastFinishedResult) {
  EXPECT_EQ(signalled_in_second_case("KILL"), 137);
  const auto before = nlohmann::json::parse(shell("cat pixbench-results/unfinished/*.json").out);

  expect_refused(std::string(slow_run) + " --resume --seed 2", "--samples 3 --size 8x8");
  expect_refused("cp pixbench-worker-own kept; echo >>pixbench-worker-own; " +
                     std::string(slow_run) + " --resume",
                 "a worker or an image file differ");

  const Finished resumed =
      shell("cp kept pixbench-worker-own; " + std::string(slow_run) + " --resume");
  EXPECT_EQ(resumed.status, 0) << resumed.err;
  EXPECT_THAT(resumed.err, AllOf(HasSubstr("9x9"), Not(HasSubstr("8x8"))));
  const auto run = results();
  EXPECT_EQ(run["complete"], true);
  ASSERT_EQ(run["results"].size(), 2U);
  EXPECT_EQ(run["results"][0], before["results"][0]);
  EXPECT_THAT(read("pixbench-results/report.html"),
              AllOf(HasSubstr("was resumed"), HasSubstr("data:image/png")));
  EXPECT_FALSE(std::filesystem::exists(folder / "pixbench-results/unfinished"));
}

TEST_F(Interruption, ResumeWithNothingUnfinishedStartsAnew) {
  const Finished finished = shell("pixbench run --worker $FAULTY '*right' --resume");
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.err, HasSubstr("no unfinished run"));
}

TEST_F(Interruption, AKilledDriverTakesItsWorkersChildrenAlong) {
  EXPECT_EQ(signalled("pixbench run --worker $PWD/pixbench-worker-own '*hangs_with_a_daemon'",
                      "test -e forked", "KILL"),
            137);
  // The wrapper script makes the worker a grandchild of the driver. The worker also ignores the
  // SIGHUP that an orphaned process group receives.
  write("wrapper", "#!/bin/sh\ntrap '' HUP\n./pixbench-worker-own \"$@\"\nexit\n");
  EXPECT_EQ(
      signalled("rm forked; chmod +x wrapper; pixbench run --worker wrapper '*hangs_with_a_daemon'",
                "test -e forked", "KILL"),
      137);
}

}  // namespace
}  // namespace pixbench::testing
