#include <tuple>

#include <fmt/format.h>

#include "tests/support/programs.h"

namespace pixbench::testing {
namespace {

class TrafficCommand : public ProgramTest {
 protected:
  TrafficCommand() { preamble = "KERNELS=" PIXBENCH_COUNTED_KERNELS "; "; }

  [[nodiscard]] nlohmann::json counts(const std::string& arguments, int status = 0) const {
    const Finished finished = shell("pixbench traffic --json " + arguments + " >traffic.json");
    EXPECT_EQ(finished.status, status) << finished.err << read("traffic.json");
    return fitting("traffic.json", "traffic.schema.json");
  }

  /// The image has 512 warps' worth of pixels.
  [[nodiscard]] nlohmann::json on_paper(const std::string& variant) const {
    return counts(variant + " --worker $KERNELS --size 256x64").at("results").at(0);
  }

  void expect_at_most(double ratio, const std::string& variants) const {
    const auto results = counts(variants + " --size 1024x768")["results"];
    EXPECT_FALSE(results.empty());
    for (const auto& result : results) {
      SCOPED_TRACE(result["case"].dump());
      EXPECT_LE(result["global_bytes"], ratio * result["compulsory_bytes"].get<double>());
      EXPECT_GE(result["global_bytes"], result["compulsory_bytes"]);
      if (result["algorithm"] == "transpose") {
        EXPECT_EQ(result["bank_conflicts"], 0);
      }
    }
  }

  [[nodiscard]] Finished gate(const std::string& older, const std::string& newer,
                              const std::string& flags = "") const {
    return shell(
        fmt::format("pixbench gate --traffic --base $KERNELS --candidate $KERNELS --size 256x64 "
                    "--pair {}={} {}",
                    older, newer, flags));
  }

  [[nodiscard]] nlohmann::json verdict() const {
    return fitting("pixbench-gate/gate.json", "gate.schema.json").at("verdicts").at(0);
  }

  static constexpr int warps = 512;
};

TEST_F(TrafficCommand, CountsTheRequestsAndSectorsOfEachWarp) {
  for (const auto& [name, requests, sectors] : {std::tuple("coalesced", 2.0, 4 + 4),
                                                {"strided", 2, 32 + 32},
                                                {"shifted", 2, 5 + 5},
                                                {"vectors", 0.5, 4 + 4},
                                                {"uneven_loop", 4 + 1, 4 * 4 + 4},
                                                {"two_branches", 1 + 2 + 1, 3 * 2 + 4}}) {
    const auto result = on_paper(std::string("copy/cuda/") + name);
    EXPECT_EQ(result["global_requests"], warps * requests) << name;
    EXPECT_EQ(result["global_bytes"], warps * sectors * 32) << name;
    EXPECT_EQ(result["compulsory_bytes"], 2 * 4 * 256 * 64);
    EXPECT_EQ(std::tuple(result["launches"], result["shared_requests"], result["barriers"]),
              std::tuple(1, 0, 0));
  }
}

TEST_F(TrafficCommand, CountsBankConflictsAndBarriers) {
  for (const auto& [name, passes] :
       {std::pair("unpadded", 32), {"padded", 1}, {"padded_by_two", 2}}) {
    const auto result = on_paper(std::string("transpose/cuda/") + name);
    EXPECT_EQ(result["bank_conflicts"], warps * (passes - 1)) << name;
    EXPECT_EQ(result["shared_requests"], warps * 2);
    EXPECT_EQ(result["barriers"], 8 * 2);
    EXPECT_EQ(result["global_bytes"], result["compulsory_bytes"]);
  }
}

TEST_F(TrafficCommand, CountsAtomicsAndTheirCollisions) {
  const auto result = on_paper("copy/cuda/four_lanes_to_a_counter");
  EXPECT_EQ(std::tuple(result["atomics"], result["atomic_collisions"], result["bank_conflicts"]),
            std::tuple(warps * 32, warps * 24, 0));
}

TEST_F(TrafficCommand, CountsLaunchesAndCopies) {
  const auto result = on_paper("copy/cuda/through_scratch");
  EXPECT_EQ(std::tuple(result["launches"], result["copies"]), std::tuple(2, 1));
  EXPECT_EQ(result["global_bytes"], 3 * result["compulsory_bytes"].get<int>());
  EXPECT_THAT(result["kernels"][0]["name"].get<std::string>(), HasSubstr("coalesced"));
}

TEST_F(TrafficCommand, GivesNoCountThatCouldBeWrong) {
  const auto run = counts("'*/off_by_one' '*/from_host_memory' --worker $KERNELS", 1);
  EXPECT_TRUE(run["results"].empty());
  EXPECT_THAT(run["uncounted"].dump(),
              AllOf(HasSubstr("\"wrong\""), HasSubstr("accesses host memory")));
  expect_refused("pixbench traffic --worker $FAULTY", "no worker has emulated CUDA variants");
}

TEST_F(TrafficCommand, SaysThatItsCountsAreNoTimes) {
  EXPECT_THAT(shell("pixbench traffic copy/cuda/strided --worker $KERNELS").out,
              AllOf(ContainsRegex("strided +1 +1.05 MB +8.00"), HasSubstr("never times")));
}

TEST_F(TrafficCommand, TakesRegistersAndSharedMemoryFromNvcc) {
  if (!std::filesystem::exists(PIXBENCH_BIN "/pixbench-worker-cuda")) GTEST_SKIP() << "no nvcc";
  const auto kernel =
      counts("median/cuda/wavelet_matrix --type u8 --set radius=4 --size 32x32")["results"][0]
                                                                                ["kernels"][0];
  // Its launch bounds allow two blocks of 512 threads, and it has 26 words of `__shared__` arrays.
  EXPECT_THAT(kernel["registers"].get<int>(), AllOf(::testing::Gt(16), ::testing::Le(64)));
  EXPECT_THAT(kernel["static_shared_bytes"].get<int>(),
              AllOf(::testing::Ge(4 * 26), ::testing::Lt(512)));
  EXPECT_GE(kernel["occupancy"], 0.5);
}

TEST_F(TrafficCommand, OurMemoryBoundKernelsRequestLittleMoreThanTheyMust) {
  expect_at_most(1.35,
                 "sobel/cuda/sliding_rows transpose/cuda histogram/cuda gradient/cuda unwrap/cuda");
}

TEST_F(TrafficCommand, OurPipelinesKeepTheirIntermediatesOnChip) {
  expect_at_most(2.5, "local_laplacian/cuda/fused_levels");
  expect_at_most(2, "bilateral_grid/cuda/fused_tiles");
}

TEST_F(TrafficCommand, OurMediansNeedOneLaunchAndTheInterpreterNoGlobalSlots) {
  const auto run = counts(
      "median/cuda/interpreted_network median/cuda/wavelet_matrix --size 256x16 "
      "--set radius=4 --set radius=7");
  EXPECT_EQ(run["results"].size(), 12U);
  for (const auto& result : run["results"]) {
    EXPECT_EQ(result["launches"], 1);
    // Slots in global memory would take hundreds of times the images' bytes.
    if (result["variant"] == "median/cuda-emulated/interpreted_network") {
      EXPECT_LT(result["global_bytes"], 16 * result["compulsory_bytes"].get<int>());
    }
  }
}

TEST_F(TrafficCommand, AGateFailsOnACountThatGrew) {
  const Finished grown = gate("transpose/cuda/padded", "transpose/cuda/unpadded", "--type f32");
  EXPECT_EQ(grown.status, 1) << grown.err;
  EXPECT_EQ(verdict()["verdict"], "grew");
  EXPECT_EQ(verdict()["counts"]["candidate"]["bank_conflicts"], warps * 31);
  for (const char* file : {"summary.md", "junit.xml", "report.html"}) {
    EXPECT_THAT(read(std::string("pixbench-gate/") + file),
                AllOf(HasSubstr("went from 0 to 15872"), HasSubstr("never times")))
        << file;
  }
  EXPECT_THAT(verdict()["rerun"].get<std::string>(), HasSubstr("--traffic"));
  EXPECT_EQ(shell("pixbench report pixbench-gate/gate.json --out again").status, 0);
  EXPECT_EQ(read("again/summary.md"), read("pixbench-gate/summary.md"));
  expect_refused("pixbench history add pixbench-gate/gate.json --store store", "counts");
}

TEST_F(TrafficCommand, AGatePassesWhatDidNotGrowOrWasAccepted) {
  for (const auto& [older, newer, flags, expected] :
       {std::tuple("coalesced", "vectors", "", "same"),
        {"strided", "coalesced", "", "shrank"},
        {"coalesced", "shifted", "--threshold 30", "same"},
        {"coalesced", "strided", "--accept copy/cuda", "accepted"}}) {
    const Finished finished =
        gate(std::string("copy/cuda/") + older, std::string("copy/cuda/") + newer, flags);
    EXPECT_EQ(finished.status, 0) << finished.err;
    EXPECT_EQ(verdict()["verdict"], expected);
  }
}

TEST_F(TrafficCommand, AGateFailsACandidateThatIsWrongOrCannotBeCounted) {
  for (const char* name : {"copy/cuda/off_by_one", "copy/cuda/from_host_memory"}) {
    EXPECT_EQ(gate("copy/cuda/strided", name).status, 1) << name;
    EXPECT_EQ(verdict()["verdict"], "failed");
  }
  expect_refused("pixbench gate --traffic --base $KERNELS --store store", "--store is for times");
}

}  // namespace
}  // namespace pixbench::testing
