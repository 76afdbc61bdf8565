// Rehearses scripts/check-gpu on the emulator and on OpenCL.

#include "tests/support/programs.h"

namespace pixbench::testing {
namespace {

class CheckGpu : public ProgramTest {
 protected:
  CheckGpu() {
    preamble = "mkdir -p tools; PATH=$PWD/tools:$PATH; check_gpu() { " PIXBENCH_SOURCE
               "/scripts/check-gpu --bin " PIXBENCH_BIN " \"$@\"; }; ";
  }

  /// Puts a script on the path in place of NVIDIA's tool.
  void pretend_sanitizer(const std::string& body) const {
    write("sanitizer", "#!/bin/sh\n" + body + "\n");
    ASSERT_EQ(shell("install sanitizer tools/compute-sanitizer").status, 0);
  }

  const std::string rehearsal = "check_gpu --backend cuda-emulated sobel ";
  const std::string small = " -- --size 64x48";
};

TEST_F(CheckGpu, LeavesOneArchiveWithALogOfEachStep) {
  pretend_sanitizer("shift 4; exec \"$@\"");
  const Finished finished = shell(rehearsal + "--out 'my gpu'" + small);
  EXPECT_EQ(finished.status, 0) << finished.out << finished.err;
  EXPECT_THAT(read("my gpu/summary.txt"),
              ContainsRegex("check-sobel +passed.*memcheck-sobel +skipped.*time-sobel +skipped"));
  EXPECT_THAT(read("my gpu/logs/racecheck-sobel.log"), HasSubstr("never timed"));
  EXPECT_THAT(shell("tar -tf 'my gpu.tar.gz'").out,
              AllOf(HasSubstr("my gpu/logs/check-sobel.log"), HasSubstr("my gpu/summary.txt"),
                    HasSubstr("my gpu/time-sobel/results.json")));
}

TEST_F(CheckGpu, StopsAtItsBudgetAndGoesOnWithoutRepeatingAStep) {
  pretend_sanitizer("exec sleep 100");
  const Finished first = shell(rehearsal + "--budget 6" + small);
  EXPECT_EQ(first.status, 3) << first.out << first.err;
  EXPECT_THAT(read("pixbench-gpu/summary.txt"), ContainsRegex("racecheck-sobel +not run"));
  EXPECT_TRUE(std::filesystem::exists(folder / "pixbench-gpu.tar.gz"));

  pretend_sanitizer("exit 1");
  write("pixbench-gpu/logs/first-check.log", "kept");
  const Finished second = shell(rehearsal + small);
  EXPECT_EQ(second.status, 1) << second.out << second.err;
  EXPECT_THAT(second.out,
              AllOf(ContainsRegex("memcheck-sobel +failed"), Not(HasSubstr("not run"))));
  EXPECT_EQ(read("pixbench-gpu/logs/first-check.log"), "kept");
  expect_refused(rehearsal + "-- --size 9x9", "another build or selection");
}

TEST_F(CheckGpu, TimesAndGatesOnOpenCl) {
  if (shell("pixbench check sobel/halide-opencl --size 64x48 --type u8").status != 0)
    GTEST_SKIP() << "there is no OpenCL device";
  write("flags.toml", "type = \"u8\"\n[gate]\nthreshold = 10000\n");
  const Finished finished =
      shell("check_gpu --backend opencl sobel" + small + " --config flags.toml");
  EXPECT_THAT(finished.out, ContainsRegex("time-sobel +passed")) << finished.err;
  EXPECT_GT(results("pixbench-gpu/time-sobel/results.json")["results"].back()["floor_s"], 0);
  EXPECT_GE(fitting("pixbench-gpu/gate/gate.json", "gate.schema.json")["verdicts"][0]["pairs"], 6);
}

TEST_F(CheckGpu, SaysAtOnceThatThereIsNoGpu) {
  if (!std::filesystem::exists(PIXBENCH_BIN "/pixbench-worker-cuda")) GTEST_SKIP() << "no nvcc";
  expect_refused("export CUDA_VISIBLE_DEVICES=; check_gpu", "no variant can run here: no ");
  EXPECT_FALSE(std::filesystem::exists(folder / "pixbench-gpu/logs/check-sobel.log"));
}

TEST_F(CheckGpu, RefusesBadFlagsAndAFolderWithOtherFiles) {
  expect_refused("check_gpu --budget soon", "whole number of seconds");
  expect_refused("check_gpu --backend metal", "not 'metal'");
  expect_refused("check_gpu --backend cuda-emulated sobol", "sobel");
  expect_refused(rehearsal + "--out .", "holds other files");
}

}  // namespace
}  // namespace pixbench::testing
