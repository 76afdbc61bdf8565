#include <algorithm>
#include <array>
#include <random>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tests/support/programs.h"
#include "variants/stencil/opencl_source.h"

namespace pixbench::testing {
namespace {

using StencilTest = ProgramTest;

/// Returns flags for random weights, depths, size and layout. Some weights are zero or equal.
std::string random_stencil(std::mt19937& random, int most_weights) {
  std::vector<unsigned> depths;
  unsigned count = 1;
  for (auto axes = 1 + random() % 3; depths.size() < axes;) {
    const unsigned depth = random() % 9;
    if (count * (2 * depth + 1) > static_cast<unsigned>(most_weights)) continue;
    count *= 2 * depths.emplace_back(depth) + 1;
  }
  std::shuffle(depths.begin(), depths.end(), random);
  std::vector<double> weights(count);
  for (double& weight : weights)
    weight = random() % 3 == 0 ? 0 : (static_cast<int>(random() % 41) - 20) / 7.0;
  std::array<unsigned, 5> numbers{170, 40, 20, 9, 4};
  for (unsigned& number : numbers) number = 1 + random() % number;
  return fmt::format(
      " --set weights={} --set depth={} --size {}x{}x{} --pad {} --threads {} --dataset noise",
      fmt::join(weights, ","), fmt::join(depths, ","), numbers[0], numbers[1], numbers[2],
      numbers[3], numbers[4]);
}

TEST_F(StencilTest, EveryVariantIsRightForRandomWeightsDepthsAndSizes) {
  std::mt19937 random(1);
  for (int comparison = 0; comparison < 10; ++comparison) {
    const std::string command =
        "pixbench check stencil --require 'stencil/opencl/*'" + random_stencil(random, 250);
    const Finished finished = shell(command);
    ASSERT_EQ(finished.status, 0) << command << finished.out << finished.err;
  }
}

TEST_F(StencilTest, RowsReadInPlaceAreRightAtEveryTailAndReach) {
  std::string sizes;
  for (int width = 121; width <= 145; ++width) sizes += fmt::format(" --size {}x2x1", width);
  const Finished finished = shell(
      "pixbench check stencil/highway/direct_rows --require stencil/highway/direct_rows --set "
      "depth=8 --set weights=1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17 --dataset noise" +
      sizes);
  EXPECT_EQ(finished.status, 0) << finished.out << finished.err;
}

class Oclgrind : public ProgramTest {
 protected:
  void SetUp() override {
    if (shell("command -v oclgrind").status != 0) GTEST_SKIP() << "the package oclgrind is missing";
  }

  [[nodiscard]] Finished check_under(const std::string& options, const std::string& flags) const {
    return shell("oclgrind --data-races --uniform-writes --check-api " + options +
                 " pixbench-worker-opencl " + flags + " --cache warm --benchmark_min_time=0");
  }
};

TEST_F(Oclgrind, FindsNoRaceOrStrayAccess) {
  for (const char* flags :
       {"--size 35x6x5", "--size 5x7x3 --set shape=star25", "--size 33x17 --set shape=box25"}) {
    const Finished finished = check_under("--log found", std::string("stencil/opencl ") + flags);
    EXPECT_EQ(finished.status, 0) << finished.err;
    EXPECT_THAT(finished.out, AllOf(HasSubstr("local_tile"), HasSubstr("global")));
    EXPECT_EQ(read("found"), "");
  }
}

TEST_F(Oclgrind, GroupsFollowASmallDevicesLimits) {
  EXPECT_EQ(
      check_under("--local-mem-size 700 --max-wgsize 12", "stencil/opencl --size 9x5x4").status, 0);
  const Finished finished = check_under(
      "--local-mem-size 2000", "stencil/opencl/local_tile --size 9x5x4 --set shape=star25");
  EXPECT_EQ(finished.status, 77);
  EXPECT_THAT(finished.err, HasSubstr("needs 2916 bytes of local memory, and the device has 2000"));
}

TEST_F(StencilTest, HalidesSchedulesFitWorkGroupsOf256) {
  const Finished finished = shell(
      "POCL_MAX_WORK_GROUP_SIZE=256 pixbench check '*/halide-opencl/fused_tiles' --size 67x35 "
      "--dataset scene --pad 0 --offset 0");
  if (finished.status == 2) GTEST_SKIP() << finished.err;
  EXPECT_EQ(finished.status, 0) << finished.out;
}

TEST_F(StencilTest, TheSourceCanBeDumpedAndHasNoZeroWeights) {
  ASSERT_EQ(shell("pixbench run stencil/opencl/local_tile --set weights=1,0,0.5 --set depth=1 "
                  "--size 9x9 --cache warm --dump-source out")
                .status,
            0);
  EXPECT_THAT(shell("cat out/stencil-*.cl").out,
              AllOf(HasSubstr("__local float tile"), HasSubstr("AT(-1, 0, 0)"),
                    Not(HasSubstr("AT(0, 0, 0)"))));
  EXPECT_EQ(results()["results"][0]["clock"], "events");
}

TEST_F(StencilTest, ThePixelRateCountsEveryPlaneOfAVolume) {
  ASSERT_EQ(
      shell("pixbench run stencil/reference sobel/reference --type f32 --size 20x10x5").status, 0);
  const auto pixels = [&](const std::string& variant) {
    const nlohmann::json result = result_of(results(), variant);
    return result["megapixels_per_s"].get<double>() * result["best_s"].get<double>() * 1e6;
  };
  EXPECT_NEAR(pixels("stencil/reference/naive"), 1000, 1e-6);
  EXPECT_NEAR(pixels("sobel/reference/naive"), 200, 1e-6);
}

TEST_F(StencilTest, WeightsTakeThePlaceOfAPresetsShapes) {
  const Finished finished =
      shell("pixbench list stencil/reference --preset standard --set weights=1,-2,1 --set depth=1");
  EXPECT_THAT(finished.out,
              AllOf(HasSubstr("3840x2160/depth=1/weights=1,-2,1/"), HasSubstr("4 cases")));
  EXPECT_EQ(finished.err, "");
}

TEST_F(StencilTest, LongListsOfWeightsGetShortLabelsOfTheirOwn) {
  std::string command = "pixbench run stencil/reference --size 9x9 --samples 1 --set depth=8";
  for (const double weight : {0.125, 0.375})
    command += fmt::format(" --set weights={}", fmt::join(std::vector(17, weight), ","));
  ASSERT_EQ(shell(command).status, 0);
  const nlohmann::json rows = results()["results"];
  ASSERT_EQ(rows.size(), 2U);
  EXPECT_THAT(rows[0]["case"].get<std::string>(), HasSubstr("/weights=17-values-"));
  EXPECT_NE(rows[0]["case"], rows[1]["case"]);
  EXPECT_EQ(rows[0]["params"]["weights"].size(), 17U);
}

TEST_F(StencilTest, SaysWhatIsWrong) {
  expect_refused("pixbench run stencil --set weights=1,2,3,4 --set depth=1,1",
                 "depth=1,1 needs 9 weights (3x3x1), but 4 are given");
  expect_refused("pixbench run stencil --set weights=1e-42 --set depth=0", "too near zero");
  expect_refused("pixbench run stencil --set weights=1,2,3", "weights need a depth");
  expect_refused("pixbench run stencil --set weights=1,2,3 --set depth=9", "from 0 to 8");
  expect_refused("pixbench run stencil --set weights=1 --set depth=0 --set shape=box27",
                 "do not go with shape=box27");
  const Finished finished =
      shell("mkdir none; OCL_ICD_VENDORS=$PWD/none pixbench run stencil/opencl");
  EXPECT_EQ(finished.status, 77);
  EXPECT_THAT(finished.out, HasSubstr("no OpenCL platform is installed"));
}

TEST(StencilGroups, FitAnyLimits) {
  std::mt19937 random(1);
  const auto up_to = [&](int most) { return static_cast<int>(random() % (most + 1)); };
  for (int comparison = 0; comparison < 1000; ++comparison) {
    const Stencil stencil{{up_to(8), up_to(8), up_to(8)}};
    const opencl::GroupLimits limits{
        1 + up_to(2000), {1 + up_to(99), 1 + up_to(99), 1 + up_to(9)}, 20'000 + up_to(40'000)};
    const opencl::GroupSize group = opencl::choose_group(stencil, limits);
    EXPECT_LE(group[0] * group[1] * group[2], limits.items);
    EXPECT_LE(opencl::tile_bytes(stencil, group), limits.local_bytes);
    for (int axis = 0; axis < 3; ++axis) EXPECT_LE(group[axis], limits.items_by_axis[axis]);
  }
}

}  // namespace
}  // namespace pixbench::testing
