#include <set>

#include "tests/support/programs.h"

namespace pixbench::testing {
namespace {

class Jobs : public ProgramTest {
 protected:
  /// Runs the command with a copy of the worker, so that its processes can be told from those of
  /// other tests. The status is 99 if a worker or launcher remains after `patience` hundredths of a
  /// second.
  [[nodiscard]] Finished with_faulty_jobs(const std::string& command, int patience = 1) const {
    return shell("cp " PIXBENCH_FAULTY_JOBS
                 " pixbench-worker-own; worker=$PWD/pixbench-worker-own; " +
                 command + "; status=$?; for try in $(seq " + std::to_string(patience) +
                 "); do pgrep -f $worker >/dev/null || exit $status; sleep 0.01; done; exit 99");
  }
};

TEST_F(Jobs, RanksStartTogetherAndTheSlowestGivesTheTime) {
  const Finished finished = shell(
      "PIXBENCH_SIMULATED_CLOCK=1 pixbench run '*/clocked_*' --ranks 2 "
      "--worker " PIXBENCH_FAULTY_JOBS);
  ASSERT_EQ(finished.status, 0) << finished.out << finished.err;
  const auto unbatched = result_of(results(), "shift_down/mpi/clocked_long");
  EXPECT_THAT(unbatched["samples_s"].get<std::vector<double>>(),
              AllOf(::testing::SizeIs(20), ::testing::Each(::testing::DoubleNear(6e-3, 2e-9))));
  EXPECT_NEAR(unbatched["per_rank"][0]["compute_s"], 3e-3, 2e-9);
  EXPECT_NEAR(unbatched["per_rank"][0]["waiting_s"], 3e-3, 2e-9);

  const auto batched = result_of(results(), "shift_down/mpi/clocked_short");
  EXPECT_EQ(batched["batch"], 50);
  EXPECT_NEAR(batched["best_s"], 4e-6, 2e-9);
  EXPECT_NEAR(batched["per_rank"][0]["compute_s"], 2e-6, 2e-9);
}

TEST_F(Jobs, ARankThatSkipsWorkIsRefused) {
  write("a.pgm", "P2 3 4 255 1 2 4 8 16 32 64 128 3 9 27 81\n");
  for (const std::string input : {"", " --image a.pgm"}) {
    const std::string run = " --ranks 2 --worker " PIXBENCH_FAULTY_JOBS + input;
    EXPECT_EQ(shell("pixbench run '*/exchanges'" + run).status, 0);
    const Finished finished = shell("pixbench run '*/exchanges_once'" + run);
    EXPECT_EQ(finished.status, 1);
    EXPECT_THAT(finished.out, HasSubstr("rank 1: the output of call "));
  }
}

TEST_F(Jobs, TheBasesRulesJudgeTheRanks) {
  write("new", "#!/bin/sh\nWITHOUT_REACH=1 exec " PIXBENCH_FAULTY_JOBS " \"$@\"\n");
  const std::string gate =
      "chmod +x new; pixbench gate '*/exchanges' --ranks 2 --base " PIXBENCH_FAULTY_JOBS;
  const Finished finished = shell(gate + " --candidate ./new");
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.out, HasSubstr("The row reach of shift_down on u8"));
}

TEST_F(Jobs, AnyNumberOfRanksGivesTheSamePixels) {
  const Finished finished = shell(
      "pixbench run edges/mpi edges/highway --size 131x203 --size 35x5x2 --dataset scene --samples "
      "1 "
      "--ranks 1 --ranks 2 --ranks 3 --ranks 7");
  ASSERT_EQ(finished.status, 0) << finished.out << finished.err;
  std::map<int, std::set<std::string>> inputs, outputs;
  const auto run = results();
  ASSERT_EQ(run["results"].size(), 10U);
  for (const auto& result : run["results"]) {
    inputs[result["width"]].insert(result["input_hash"].get<std::string>());
    if (result["ranks"].is_null()) continue;
    outputs[result["width"]].insert(result["output_hash"].get<std::string>());
    ASSERT_EQ(result["per_rank"].size(), result["ranks"]);
    int rows = 0;
    for (const auto& rank : result["per_rank"]) {
      EXPECT_EQ(rank["first_row"], std::exchange(rows, rows + rank["rows"].get<int>()));
      EXPECT_NEAR(rank["compute_s"].get<double>() + rank["waiting_s"].get<double>(),
                  result["best_s"], 1e-9);
    }
    EXPECT_EQ(rows, result["height"]);
    EXPECT_GT(result["gigapixels_per_s"], 0);
    EXPECT_GT(result["gigaflops"], 0);
  }
  for (const int width : {131, 35}) {
    EXPECT_EQ(inputs[width].size(), 1U);
    EXPECT_EQ(outputs[width].size(), 1U);
  }
  EXPECT_NE(outputs[131], outputs[35]);
}

TEST_F(Jobs, AnImageFileGivesThePixelsOfOneProcess) {
  std::string image = "P5 101 150 255\n";
  for (int i = 0; i < 101 * 150; ++i) image += static_cast<char>(i * i % 251);
  write("in.pgm", image);
  const Finished finished = shell(
      "pixbench apply edges/highway/fused_rows in.pgm --out one && "
      "pixbench apply edges/mpi/halo_exchange in.pgm --ranks 3 --out three && cmp one/output.tiff "
      "three/output.tiff && "
      "pixbench run edges/mpi --image in.pgm --samples 2");
  EXPECT_EQ(finished.status, 0) << finished.out << finished.err;
}

TEST_F(Jobs, TheReportHasStrongAndWeakScalingAndFilesKeepRanksApart) {
  ASSERT_EQ(
      shell("pixbench run edges/mpi --size 64x64 --size 64x128 --ranks 1 --ranks 2 --samples 1 && "
            "pixbench report pixbench-results/results.json --out again")
          .status,
      0);
  EXPECT_THAT(read("again/report.html"),
              AllOf(HasSubstr("Strong scaling at 64x128"), HasSubstr("Weak scaling at 0.0041"),
                    HasSubstr("Efficiency"), HasSubstr("Waiting")));
  const auto compared =
      nlohmann::json::parse(shell("pixbench compare pixbench-results/results.json --json").out);
  EXPECT_EQ(compared["rows"].size(), 4U);
}

TEST_F(Jobs, AreGated) {
  const Finished finished = shell("pixbench gate --base " PIXBENCH_BIN
                                  " edges/mpi --size 64x64 --ranks 2 --threshold 10000");
  ASSERT_EQ(finished.status, 0) << finished.out << finished.err;
  const auto verdict = fitting("pixbench-gate/gate.json", "gate.schema.json")["verdicts"].at(0);
  EXPECT_EQ(verdict["ranks"], 2);
  EXPECT_GE(verdict["pairs"], 6);
}

TEST_F(Jobs, AWrongSeamIsFoundAndPlaced) {
  EXPECT_EQ(with_faulty_jobs("pixbench run --worker $worker '*without_ghosts' --ranks 1 --ranks 2")
                .status,
            1);
  const auto run = results();
  EXPECT_EQ(run["results"][0]["status"], "ok");
  EXPECT_EQ(run["results"][1]["status"], "wrong");
  EXPECT_THAT(run["results"][1]["reason"].get<std::string>(),
              AllOf(HasSubstr("rank 1: "), HasSubstr("first at (0, 20)")));
  EXPECT_THAT(run["results"][1]["replay"].get<std::string>(), HasSubstr("--ranks 2"));
}

TEST_F(Jobs, ARankThatDiesThrowsOrHangsCostsOneResultAndLeavesNoProcess) {
  EXPECT_EQ(with_faulty_jobs(
                "pixbench run --worker $worker '*dies' '*throws' '*hangs' --ranks 3 --timeout 3")
                .status,
            1);
  const auto run = results();
  EXPECT_EQ(result_of(run, "shift_down/mpi/dies")["status"], "crashed");
  EXPECT_THAT(result_of(run, "shift_down/mpi/dies")["reason"].get<std::string>(),
              AllOf(HasSubstr("rank 2"), HasSubstr("signal 9")));
  EXPECT_EQ(result_of(run, "shift_down/mpi/throws")["status"], "crashed");
  EXPECT_THAT(result_of(run, "shift_down/mpi/throws")["reason"].get<std::string>(),
              HasSubstr("rank 2 threw: no such luck"));
  EXPECT_EQ(result_of(run, "shift_down/mpi/hangs")["status"], "timeout");
}

TEST_F(Jobs, DieWithTheDriver) {
  EXPECT_EQ(with_faulty_jobs("pixbench run --worker $worker '*hangs' & until test -e hanging; do "
                             "kill -0 $! || exit 98; sleep 0.01; done; kill -KILL $!; wait $!",
                             1000)
                .status,
            137);
}

TEST_F(Jobs, TakeTheUsersLauncherWordByWord) {
  write("my launcher",
        "#!/bin/sh\necho \"$1 $2\" >words; echo a banner; ranks=${2#*=}; shift 2; exec mpirun -n "
        "$ranks \"$@\"\n");
  const Finished finished = shell(
      "chmod +x 'my launcher'; pixbench run edges/mpi --size 32x32 --ranks 3 --samples 1 "
      "--launcher '\"./my launcher\" $(touch+run) --tasks={ranks}'");
  EXPECT_EQ(finished.status, 0) << finished.out << finished.err;
  EXPECT_EQ(read("words"), "$(touch+run) --tasks=3\n");
}

TEST_F(Jobs, SayWhatIsWrongWithALauncher) {
  expect_refused("pixbench run edges/mpi --launcher 'no-such-launcher -x'",
                 "there is no program 'no-such-launcher'");
  expect_refused("pixbench run edges/mpi --ranks 0", "--ranks");
  expect_refused("pixbench run sobel --ranks 2", "no selected variant runs as an MPI job");
  const Finished without =
      shell("PATH=/nowhere " PIXBENCH_BIN "/pixbench run edges/mpi --size 9x9");
  EXPECT_EQ(without.status, 77);
  EXPECT_THAT(without.out, HasSubstr("the launcher mpirun"));
  EXPECT_THAT(
      shell(
          "pixbench run edges/mpi --size 9x9 --ranks 2 --launcher 'env RANKS={ranks} mpirun -n 1'")
          .out,
      HasSubstr("a job of 1, not of 2 ranks"));
}

TEST_F(Jobs, MayHaveAPlaneOverTheSingleProcessLimit) {
  expect_refused("pixbench run edges/mpi --size 16000000x500", "in one process");
  EXPECT_THAT(shell("pixbench list edges/mpi --size 16000000x500 --ranks 2").out,
              HasSubstr("16000000x500/squares/threads=1/ranks=2"));
}

}  // namespace
}  // namespace pixbench::testing
