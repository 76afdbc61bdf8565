#include <array>
#include <tuple>

#include <fmt/format.h>

#include "tests/support/programs.h"

namespace pixbench::testing {
namespace {

using Gpu = ProgramTest;

const std::string worker = " --worker " PIXBENCH_FAULTY_KERNELS " ";

TEST_F(Gpu, TheEmulatorPassesRightKernels) {
  const Finished finished =
      shell("pixbench check" + worker + "'*emulated/right*' --size 1x1 --size 130x67x2");
  EXPECT_EQ(finished.status, 0) << finished.out;
}

TEST_F(Gpu, TheEmulatorCatchesEachSeededBug) {
  const std::vector<std::array<std::string, 3>> expected{
      {"no_barrier", "wrong", "of 'output' differ"},
      {"barrier_missing_backwards", "wrong", "of 'output' differ"},
      {"short_halo", "wrong", "smallest failing shape: 64x1,"},
      {"writes_past_end", "wrong", "written outside 'output'"},
      {"divergent_barrier", "crashed",
       "divergent barrier in block (0, 0, 0): thread (0, 0, 0) waits at the barrier"},
      {"partial_shuffle", "crashed", "waits at the warp exchange"},
      {"misaligned_load", "crashed", "misaligned address"},
      {"reads_past_end", "crashed", "signal 11"},
      {"host_reads_device", "crashed", "signal 11"},
      {"writes_input", "wrong", "the input had changed after call 1"},
      {"other_stream", "crashed", "not on the context's stream"},
      {"large_block", "crashed", "a block of 33 x 32 x 1 threads"},
      {"much_shared_memory", "crashed", "50000 bytes of shared memory"}};
  for (const auto& [name, status, reason] : expected) {
    const Finished finished =
        shell(fmt::format("pixbench check {} neighbours/cuda-emulated/{}", worker, name));
    EXPECT_EQ(finished.status, 1) << name;
    EXPECT_THAT(finished.out,
                AllOf(HasSubstr(fmt::format("{}: {}", name, status)), HasSubstr(reason)));
  }
}

TEST_F(Gpu, TheEmulatorRefusesAGridThatIsTooTall) {
  const std::string check =
      "pixbench check" + worker + "'*tall_grid' --dataset noise --pad 0 --offset 0 --size ";
  EXPECT_EQ(shell(check + "1x65535").status, 0);
  EXPECT_THAT(shell(check + "1x65536").out, HasSubstr("a grid of 1 x 65536 x 1 blocks"));
}

TEST_F(Gpu, TheEmulatorAppliesButIsNeverTimed) {
  write("a.pgm", "P2 3 1 255 1 2 4\n");
  EXPECT_EQ(shell("pixbench apply neighbours/cuda-emulated/right a.pgm --out out" + worker).status,
            0);
  EXPECT_EQ(shell("pixbench run '*emulated/right'" + worker).status, 77);
  EXPECT_THAT(results()["results"][0]["reason"].get<std::string>(), HasSubstr("never timed"));
  EXPECT_EQ(shell(PIXBENCH_FAULTY_KERNELS " '*emulated/right'").status, 77);
}

TEST_F(Gpu, AResultHasItsDeviceAndTransfersAndAFaultCostsNoOther) {
  const Finished finished =
      shell("pixbench run '*/pretend/*' '*naive' --threads 1 --threads 2 --samples 2" + worker);
  EXPECT_EQ(finished.status, 1);
  const auto run = results();
  EXPECT_EQ(run["results"].size(), 5U);
  EXPECT_THAT(result_of(run, "neighbours/pretend/skips_third_call")["reason"].get<std::string>(),
              HasSubstr("call 3"));
  EXPECT_EQ(run["machine"]["gpus"][0]["name"], "emulated GPU");
  EXPECT_EQ(result_of(run, "neighbours/pretend/a_fault")["status"], "crashed");
  const auto right = result_of(run, "neighbours/pretend/right");
  EXPECT_EQ(std::tuple(right["status"], right["device"], right["clock"], right["cache"]),
            std::tuple("ok", 0, "events", "cold"));
  EXPECT_TRUE(right["threads"].is_null());
  for (const char* time : {"upload_s", "download_s", "floor_s", "launch_s", "enqueue_s"})
    EXPECT_GT(right[time], 0) << time;
  // The emulator finishes each launch before the next is queued, as a profiler does. Holding the
  // GPU back to hide launch gaps therefore times out.
  EXPECT_EQ(right["launch_gaps_hidden"], false);
  EXPECT_THAT(finished.out, HasSubstr("with transfers"));
  EXPECT_THAT(read("pixbench-results/report.html"),
              AllOf(HasSubstr("with transfers"), HasSubstr("emulated GPU")));
}

TEST_F(Gpu, ARunReportsTheClocksAndAGateSaysWhenTheyDiffered) {
  preamble = "export LD_LIBRARY_PATH=" PIXBENCH_MANAGEMENT_LIBRARY " CORE_MHZ=1980; ";
  const Finished run = shell("THROTTLE_BITS=5 pixbench run '*/pretend/right' --samples 2" + worker);
  EXPECT_THAT(run.out, HasSubstr("throttled: power cap"));
  const auto result = result_of(results(), "neighbours/pretend/right");
  EXPECT_EQ(std::tuple(result["core_mhz"], result["memory_mhz"]), std::tuple(1980, 2619));

  write("slowed", "#!/bin/sh\nCORE_MHZ=1410 exec " PIXBENCH_FAULTY_KERNELS " \"$@\"\n");
  const Finished gate = shell(
      "chmod +x slowed; pixbench gate '*/pretend/right' --threshold 10000 --candidate slowed "
      "--base " PIXBENCH_FAULTY_KERNELS);
  EXPECT_THAT(gate.out, HasSubstr("core clock was lower for the candidate")) << gate.err;
}

TEST_F(Gpu, AMissingGpuIsASkipWithItsCauseUnlessRequired) {
  const Finished finished = shell("pixbench run '*/absent/*'" + worker);
  EXPECT_EQ(finished.status, 77);
  EXPECT_THAT(finished.out, HasSubstr("no driver for it"));
  EXPECT_EQ(shell("pixbench run '*/absent/*' '*naive' --require '*/absent/*'" + worker).status, 1);
  EXPECT_EQ(shell("pixbench check '*/absent/*' --require '*/absent/*'" + worker).status, 1);
  EXPECT_THAT(shell("pixbench run '*/pretend/right' --device 1" + worker).out,
              HasSubstr("there is no device 1"));
  expect_refused("pixbench run '*naive' --device 0" + worker, "--device");
}

TEST_F(Gpu, ACheckReportsAFailureAsSoonAsItFindsIt) {
  const Finished finished =
      shell("pixbench check '*emulated/right*' '*/no_barrier' --size 130x67" + worker);
  EXPECT_THAT(finished.err, HasSubstr("no_barrier failed (wrong) on"));
}

TEST_F(Gpu, OurKernelsFitTheSharedMemoryOfSm75) {
  const Finished finished = shell(
      "export PIXBENCH_EMULATED_SHARED_KB=64; pixbench check '*/cuda-emulated/*' --exclude "
      "'*/wavelet_matrix' --size 67x35 --dataset scene "
      "--pad 0 --offset 0 --set radius=7 --set bins=65536 --require '*/cuda-emulated/*'");
  EXPECT_EQ(finished.status, 0) << finished.out << finished.err;
}

TEST_F(Gpu, ACaseTooLargeForTheGpuIsSkippedWithBothSizes) {
  const Finished finished = shell(
      "PIXBENCH_EMULATED_MEGABYTES=5 pixbench run '*/pretend/right' --size 2000x2000" + worker);
  EXPECT_EQ(finished.status, 77);
  EXPECT_THAT(finished.out, HasSubstr("needs 9 MB on the GPU, and 5 MB are free"));
}

}  // namespace
}  // namespace pixbench::testing
