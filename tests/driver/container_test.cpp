// Tests small disks and cgroup limits. Each test mounts its own in a private namespace.

#include "harness/base/text.h"
#include "tests/support/programs.h"

namespace pixbench::testing {
namespace {

class Container : public ProgramTest {
 protected:
  void SetUp() override {
    if (inside("mkdir probe && mount -t tmpfs none probe").status != 0)
      GTEST_SKIP() << "this system allows no private mounts";
  }

  [[nodiscard]] Finished inside(const std::string& script) const {
    return shell("FAULTY=$FAULTY " +
                 shell_command({"unshare", "--map-root-user", "--mount", "bash", "-ec", script}));
  }

  /// Runs the script with the plain folder `cgroup` mounted over /sys/fs/cgroup.
  [[nodiscard]] Finished with_cgroup(const std::string& script) const {
    return inside("mkdir -p cgroup; mount --rbind cgroup /sys/fs/cgroup; " + script);
  }
};

TEST_F(Container, ASmallSharedMemoryAndAQuotaWorkAndThrottlingIsRecorded) {
  const Finished finished = with_cgroup(
      "mount -t tmpfs -o size=64m none /dev/shm; echo '150000 100000' >cgroup/cpu.max; "
      "pixbench run --worker $FAULTY '*right' --size 6000x6000 --samples 1 --out large; "
      "pixbench run --worker $FAULTY '*right' '*is_throttled'");
  ASSERT_EQ(finished.status, 0) << finished.err;
  EXPECT_EQ(results("large/results.json")["results"][0]["status"], "ok");
  const auto run = results();
  EXPECT_EQ(run["machine"]["cpu_quota"], 1.5);
  EXPECT_EQ(result_of(run, "invert/test/right")["threads_used"], 1);
  EXPECT_EQ(result_of(run, "invert/test/right")["throttled_s"], 0);
  EXPECT_GT(result_of(run, "invert/test/is_throttled")["throttled_s"], 0);
  EXPECT_THAT(read("pixbench-results/report.html"),
              AllOf(HasSubstr("the quota of 1.5 CPUs held threads back"),
                    HasSubstr("throttled by the CPU quota")));
}

TEST_F(Container, ACaseOverTheMemoryLimitIsSkippedWithBothSizes) {
  const Finished finished = with_cgroup(
      "echo 500000000 >cgroup/memory.max; echo 450000000 >cgroup/memory.current; echo "
      "inactive_file 50000000 >cgroup/memory.stat; "
      "pixbench run --worker $FAULTY '*right' --size 8x8 --size 10000x5000");
  EXPECT_EQ(finished.status, 0) << finished.err;
  EXPECT_EQ(results()["results"][1]["reason"],
            "the case needs 151 MB of memory, and 100 MB are available");
}

TEST_F(Container, AFullDiskDamagesNoEarlierFile) {
  // The free space ranges from none to enough for only some of the files.
  const Finished finished = inside(R"(
    mkdir disk; mount -t tmpfs -o size=1m none disk
    run() { pixbench run --worker $FAULTY '*right' --out disk/out --store disk/store "$@"; }
    run; pixbench run --worker $FAULTY '*right' --out other --seed 2; cp -r disk before
    for room in 0 4 8 12 16; do
      head -c $((room * 1024)) /dev/zero >disk/room; cat /dev/zero >disk/filler || rm disk/room
      run --samples 900 && exit 10 || test $? = 2
      diff -r -x unfinished before/out disk/out; diff -r before/store disk/store
      test $room != 0 || { pixbench history add other --store disk/store && exit 11 || test $? = 2; }
      diff -r before/store disk/store
      rm disk/filler
    done
    run --samples 900 --resume)");
  EXPECT_EQ(finished.status, 0) << finished.out << finished.err;
  EXPECT_THAT(finished.err, HasSubstr("No space left on device"));
  EXPECT_THAT(finished.out, HasSubstr("invert/u8"));
}

using FailedWrite = ProgramTest;

TEST_F(FailedWrite, PastAFileSizeLimitKeepsTheEarlierResults) {
  ASSERT_EQ(shell("pixbench run --worker $FAULTY '*right'").status, 0);
  const std::string before = read("pixbench-results/results.json");
  expect_refused("ulimit -f 64; pixbench run --worker $FAULTY '*right' --samples 4000",
                 "results.json: File too large");
  EXPECT_EQ(read("pixbench-results/results.json"), before);
  EXPECT_EQ(shell("find pixbench-results -name '*.tmp'").out, "");
}

}  // namespace
}  // namespace pixbench::testing
