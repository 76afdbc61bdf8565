#include <fmt/format.h>
#include <vips/vips8>

#include "harness/check/workload.h"
#include "harness/measure/resolved_selection.h"
#include "tests/support/programs.h"

namespace pixbench::testing {
namespace {

class Generators : public ProgramTest {
 protected:
  Generators() { preamble = "WORKER='--worker " PIXBENCH_GENERATOR_WORKER "'; "; }

  /// Returns the plan of the algorithm's own case, or of the size that is given.
  static Plan plan_of(const std::string& algorithm, const std::vector<Size>& sizes = {}) {
    Progress silent;
    const ResolvedSelection selected(
        {{.filters = {algorithm}, .sizes = sizes}, {PIXBENCH_GENERATOR_WORKER}}, Purpose::listing,
        silent);
    return selected.cases().at(0).plan;
  }

  /// Returns each port as in `input u8 4x3x1 at 0,0,0`.
  static std::vector<std::string> ports_of(const Plan& plan) {
    std::vector<std::string> texts;
    for (const auto* ports : {&plan.inputs, &plan.outputs}) {
      for (const Port& port : *ports) {
        const Origin& origin = plan.options_of(port).origin;
        texts.push_back(fmt::format("{} {} {}x{}x{} at {},{},{}", port.name,
                                    type_name(port.shape.type), port.shape.width, port.shape.height,
                                    port.shape.planes, origin.x, origin.y, origin.plane));
      }
    }
    return texts;
  }

  [[nodiscard]] nlohmann::json manual_result(const std::string& algorithm,
                                             const std::string& flags = "") const {
    const std::string variant = algorithm + "/halide/manual";
    const Finished finished = shell("pixbench run $WORKER --samples 3 " + variant + " " + flags);
    EXPECT_LE(finished.status, 1) << finished.err;
    return result_of(results(), variant);
  }
};

using ::testing::ElementsAre;

TEST_F(Generators, AnInputGrowsToWhatTheOutputNeeds) {
  EXPECT_THAT(ports_of(plan_of("margins")),
              ElementsAre("input f32 200x121x3 at 0,-1,0", "output f32 196x116x1 at 2,2,0"));
  EXPECT_THAT(ports_of(plan_of("margins", {{300, 50}})),
              ElementsAre("input f32 300x51x3 at 0,-1,0", "output f32 296x46x1 at 2,2,0"));
}

TEST_F(Generators, ImagesFollowTheSizeAndMatricesDoNot) {
  EXPECT_THAT(ports_of(plan_of("develop", {{640, 64}})),
              ElementsAre("raw u16 640x64x1 at 0,0,0", "matrix s32 2x3x1 at 0,0,0",
                          "output s32 640x64x3 at 0,0,0"));
  EXPECT_THAT(ports_of(plan_of("types", {{480, 80}})),
              ElementsAre("input f16 480x80x1 at 0,0,0", "half_size s8 240x40x1 at 0,0,0",
                          "pair.0 f16 480x80x1 at 0,0,0", "pair.1 f64 480x80x1 at 0,0,0",
                          "stack s32 480x80x6 at 0,0,0"));
  EXPECT_THAT(ports_of(plan_of("no_estimates", {{50, 40}})),
              ElementsAre("weights u8 3x3x1 at 0,0,0", "input u8 52x42x1 at -1,-1,0",
                          "output u16 50x40x1 at 0,0,0"));
}

TEST_F(Generators, TheToleranceSuitsTheArithmetic) {
  const auto tolerance = [](const std::string& algorithm) {
    const Tolerance own = plan_of(algorithm).tolerance;
    return std::pair(own.relative, own.outliers);
  };
  EXPECT_EQ(tolerance("develop"), std::pair(0.0, 0.0));
  EXPECT_EQ(tolerance("margins"), std::pair(1e-4, 1e-5));
  EXPECT_EQ(tolerance("threshold"), std::pair(1e-4, 1e-3));
  EXPECT_EQ(tolerance("types").first, 1e-2);
  EXPECT_EQ(tolerance("statistics").first, 0x1p-9);
}

TEST_F(Generators, ATransposedOutputFollowsTheSizeAndAHistogramDoesNot) {
  EXPECT_THAT(ports_of(plan_of("with_extern", {{30, 70}})),
              ElementsAre("input u8 30x70x1 at 0,0,0", "output u8 70x30x1 at 0,0,0"));
  EXPECT_THAT(ports_of(plan_of("statistics", {{30, 70}})),
              ElementsAre("frames_0 u8 30x70x1 at 0,0,0", "frames_1 u8 30x70x1 at 0,0,0",
                          "table f32 256x1x1 at 0,0,0", "counts s32 256x1x1 at 0,0,0",
                          "total f32 1x1x1 at 0,0,0"));
}

TEST_F(Generators, EveryKindOfBufferPassesTheFullCheck) {
  for (const std::string algorithm :
       {"margins", "develop", "channels", "types", "statistics", "with_extern", "no_estimates",
        "no_input", "faulty", "threshold", "elaborate"}) {
    const Finished finished = shell("pixbench check $WORKER " + algorithm + "/halide/manual");
    EXPECT_EQ(finished.status, 0) << finished.out << finished.err;
  }
}

TEST_F(Generators, ARunSaysWhatItsReferenceProves) {
  const Finished finished = shell("pixbench run $WORKER margins --samples 2");
  ASSERT_EQ(finished.status, 0) << finished.out << finished.err;
  const auto run = results();
  for (const char* variant :
       {"margins/reference/naive", "margins/halide/manual", "margins/halide/mullapudi2016"}) {
    EXPECT_EQ(result_of(run, variant)["status"], "ok");
    EXPECT_EQ(result_of(run, variant)["reference"], "generator");
    EXPECT_EQ(result_of(run, variant)["params"]["gain"], 0.3);
  }
  for (const std::string& text : {finished.out, read("pixbench-results/report.html")})
    EXPECT_THAT(text, HasSubstr("proves the schedule and not the algorithm"));
  expect_refused("pixbench run $WORKER margins --set gain=5", "from 0 to 4");
}

TEST_F(Generators, TheOwnSizeIsOneThatTheScheduleTakes) {
  const auto result = manual_result("develop");
  EXPECT_EQ(result["status"], "ok");
  EXPECT_EQ(result["height"], 192);
  EXPECT_THAT(shell("pixbench run $WORKER develop/halide --size 128x200").out,
              HasSubstr("declined: Halide error"));
}

TEST_F(Generators, TheSuiteFileGivesValuesAndRanges) {
  Progress silent;
  const ResolvedSelection selected(
      {{.filters = {"develop"}, .datasets = {"extremes"}}, {PIXBENCH_GENERATOR_WORKER}},
      Purpose::listing, silent);
  const Case& the_case = selected.cases().at(0);
  EXPECT_EQ(the_case.params.at("black"), ParamValue(std::int64_t{25}));
  const Workload workload(the_case, 1);
  EXPECT_EQ(largest_finite_magnitude(workload.inputs()[0].view()), 1023);
  EXPECT_EQ(workload.inputs()[1].view().at<std::int32_t>(0, 1), -2);
  EXPECT_EQ(workload.inputs()[1].view().at<std::int32_t>(1, 2), 7);
}

TEST_F(Generators, ChannelsReachThePipelineInItsOwnOrder) {
  write("pixel.ppm", "P3 2 1 255 10 20 30 40 50 60\n");
  const Finished finished =
      shell("pixbench apply $WORKER channels/halide/manual pixel.ppm --size 2x1x4 --out applied");
  ASSERT_EQ(finished.status, 0) << finished.err;
  // The fourth plane repeats the first.
  EXPECT_EQ(shell("pixbench apply $WORKER channels/reference/naive pixel.ppm --size 2x1x4 --out "
                  "plain && diff -r applied plain")
                .status,
            0);
  ASSERT_EQ(VIPS_INIT("test"), 0);
  const vips::VImage packed = vips::VImage::new_from_file((folder / "applied/packed.tiff").c_str());
  EXPECT_THAT(packed.getpoint(1, 0), ElementsAre(60, 50, 40));
  const vips::VImage planar = vips::VImage::new_from_file((folder / "applied/planar.tiff").c_str());
  EXPECT_THAT(planar.getpoint(1, 0), ElementsAre(0, 50 ^ 40, 60 ^ 40));
}

TEST_F(Generators, OneWithoutEstimatesAsksForASize) {
  expect_refused("pixbench run $WORKER no_estimates", "--size WxH");
  EXPECT_EQ(manual_result("no_estimates", "--size 64x48")["status"], "ok");
  EXPECT_THAT(shell("pixbench list $WORKER no_estimates --size 64x48").out,
              HasSubstr("Mullapudi2016 gave no schedule"));
}

TEST_F(Generators, AWrongScheduleIsCaught) {
  EXPECT_EQ(manual_result("faulty")["status"], "ok");
  EXPECT_EQ(manual_result("wrong_race")["status"], "wrong");
  // This column is under half of the share of outliers.
  EXPECT_THAT(manual_result("wrong_border")["reason"].get<std::string>(),
              HasSubstr("64 of 131072 pixels"));
  const auto refusal = manual_result("wrong_bound");
  EXPECT_EQ(refusal["status"], "crashed");
  EXPECT_THAT(refusal["reason"].get<std::string>(), HasSubstr("do not cover required region"));
}

TEST_F(Generators, OutliersAtAThresholdPassAndAreShown) {
  const auto result = manual_result("threshold");
  ASSERT_EQ(result["status"], "ok");
  if (result["isa"] == "baseline") GTEST_SKIP() << "this CPU fuses no multiply with an add";
  EXPECT_GT(result["outliers"], 0);
  EXPECT_EQ(result["max_error"], 200);
}

TEST_F(Generators, ASearchStartsFromTheOwnScheduleInFull) {
  const Finished finished = shell("pixbench tune $WORKER elaborate --candidates 8");
  ASSERT_EQ(finished.status, 0) << finished.out << finished.err;
  EXPECT_THAT(finished.err, Not(HasSubstr("own schedule")));
  EXPECT_THAT(finished.out, HasSubstr("the generator's own schedule"));
  const auto search = fitting("pixbench-tune/tune.json", "tune.schema.json");
  EXPECT_EQ(search["start"], 0);
  EXPECT_EQ(search["candidates"][1]["origin"], "every stage stored whole");
  const auto& own = search["candidates"][0]["schedule"];
  EXPECT_EQ(
      own["wrappers"],
      nlohmann::json::parse(
          R"([{"name": "window_in", "of": "window"}, {"name": "scaled_clone", "of": "scaled", "in": ["output"], "clone": true}])"));
  const auto& stages = own["stages"];
  EXPECT_EQ(stages["output"]["fuse"], nlohmann::json::parse(R"([["xo", "yo", "fused"]])"));
  EXPECT_EQ(stages["output"]["prefetch"], nlohmann::json::parse(R"([["input_im", "y", "y", 2]])"));
  EXPECT_EQ(stages["output"]["split"][0][4], "shift_inwards");
  EXPECT_EQ(stages["down"]["with"], "across.x");
  EXPECT_EQ(stages["down"]["fold_storage"]["y"], 4);
  EXPECT_EQ(stages["scaled_clone"]["hoist"], "output.fused");
  EXPECT_EQ(stages["window_in"]["memory"], "stack");
  EXPECT_EQ(stages["sum"]["compute"], "inline");

  write("own.json", own.dump());
  EXPECT_TRUE(fitting("own.json", "schedule.schema.json").is_object());
  const Finished compiled = shell(
      "pixbench tune $WORKER elaborate --print own.json | c++ -std=c++17 -fsyntax-only -x c++ "
      "-I " PIXBENCH_HALIDE_INCLUDE " -");
  EXPECT_EQ(compiled.status, 0) << compiled.err;
}

}  // namespace
}  // namespace pixbench::testing
