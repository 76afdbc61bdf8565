// What the real devices do for the sampling loop, seen from outside and without a real clock.

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <fstream>
#include <limits>

#include <gtest/gtest.h>
#include <sys/ptrace.h>

#include "harness/platform/host.h"
#include "harness/worker/cpu_device.h"
#include "tests/support/fake_clock.h"

namespace pixbench {
namespace {

constexpr std::int64_t mebibyte = 1 << 20;

/// Returns how much of this process's memory a flush touches, or nothing if Linux does not tell.
std::optional<std::int64_t> bytes_touched_by_flush(Device& device) {
  const auto flush = [&] {
    device.flush_caches();
    // This waits for a device that works in the background.
    device.download_outputs();
  };
  // The first flush allocates its buffer, which touches it for another reason.
  flush();
  if (!(std::ofstream("/proc/self/clear_refs") << "1" << std::flush)) return std::nullopt;
  flush();
  const std::string kilobytes = proc_field("/proc/self/smaps_rollup", "Referenced");
  return kilobytes.empty() ? std::nullopt : std::optional(std::stoll(kilobytes) * 1024);
}

void expect_flush_to_touch(const std::string& kind, std::int64_t bytes) {
  // A page that stays in the TLB is not marked again, and a few huge pages would all stay.
  prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
  std::unique_ptr<Device> device = std::make_unique<CpuDevice>(1, "");
  if (!kind.empty()) {
    if (!device_kinds().contains(kind)) GTEST_SKIP() << kind << " is left out";
    try {
      if (kind == "opencl" && device_kinds()[kind].find().front().gpu)
        GTEST_SKIP() << "the device's memory is not the host's";
    } catch (const Unavailable& lack) {
      GTEST_SKIP() << lack.what();
    }
    device = device_kinds()[kind].open(0);
  }
  const std::optional<std::int64_t> touched = bytes_touched_by_flush(*device);
  if (!touched) GTEST_SKIP() << "this kernel does not report referenced pages";
  EXPECT_GT(*touched, bytes * 3 / 4);
}

TEST(Devices, TheCpuFlushReadsMoreThanItsCachesHold) {
  expect_flush_to_touch("", std::max(64 * mebibyte, 2 * last_level_cache_bytes()));
}

TEST(Devices, TheCudaFlushReadsTwiceItsL2Cache) {
  expect_flush_to_touch("cuda-emulated", 2 * mebibyte);
}

TEST(Devices, TheOpenClFlushFillsMoreThanAnyCacheHolds) {
  expect_flush_to_touch("opencl", 256 * mebibyte);
}

TEST(Devices, TheCudaFloorMovesTheBytesOfTheInputsAndOfTheOutputs) {
  if (!device_kinds().contains("cuda-emulated")) GTEST_SKIP() << "the emulator is left out";
  const std::unique_ptr<Device> device = device_kinds()["cuda-emulated"].open(0);
  device->count_traffic();
  const Shape image{PixelType::u8, 512, 128};
  const Shape counts{PixelType::u32, 256, 1};
  for (const auto& [input, output] : {std::pair(image, counts), {counts, image}, {image, image}}) {
    for (const Kernel& kernel : device->floor_kernels({.inputs = {input}, .outputs = {output}})) {
      device->time_calls(kernel, 1);
      const TrafficCounts moved = device->last_traffic().value().total;
      EXPECT_EQ(moved.global_bytes, input.bytes() + output.bytes());
      // A plain copy would read as much as it writes.
      EXPECT_TRUE(moved.copies == 0 || input.bytes() == output.bytes());
    }
  }
}

const Kernel empty_kernel = [](Inputs, Outputs, Context&) {};

TEST(Devices, TheCpuNeverSleepsWhileItTimes) {
  CpuDevice device(1, "");
  const auto sleeps = [] {
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
  };
  // A page fault may sleep too, but not in every attempt.
  long fewest = std::numeric_limits<long>::max();
  for (int attempt = 0; attempt < 5; ++attempt) {
    const long before = sleeps();
    device.time_sample(empty_kernel, 1);
    fewest = std::min(fewest, sleeps() - before);
  }
  EXPECT_EQ(fewest, 0);
}

// A fake clock cannot see work that does not read it, so this counts instructions instead.
TEST(Devices, TheCpuDoesNoOtherWorkWhileItTimes) {
  // An optimised build takes about a hundred, and a sanitizer build about a thousand.
  constexpr int most_instructions = 3000;
  const pid_t child = fork();
  if (child == 0) {
    setenv(simulated_clock_variable, "1", 1);
    testing::start_fake_clock();
    CpuDevice device(1, "");
    if (ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) != 0) _exit(1);
    // The first pass resolves the symbols of shared libraries.
    for (const int signal : {0, SIGSTOP}) {
      kill(getpid(), signal);
      device.time_sample(empty_kernel, 1);
    }
    kill(getpid(), SIGSTOP);
    _exit(0);
  }

  int status = 0;
  waitpid(child, &status, 0);
  if (!WIFSTOPPED(status)) GTEST_SKIP() << "ptrace is forbidden";
  int instructions = 0;
  do {
    ptrace(PTRACE_SINGLESTEP, child, nullptr, nullptr);
    waitpid(child, &status, 0);
  } while (WIFSTOPPED(status) && WSTOPSIG(status) == SIGTRAP && ++instructions < most_instructions);
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);
  EXPECT_GT(instructions, 10);
  EXPECT_LT(instructions, most_instructions);
}

}  // namespace
}  // namespace pixbench
