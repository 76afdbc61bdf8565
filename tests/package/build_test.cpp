// Tests `pixbench build` as a user runs it, on sources in a folder with a space in its name.

#include <filesystem>
#include <string_view>

#include "tests/support/programs.h"

namespace pixbench::testing {
namespace {

class BuildCommand : public ProgramTest {
 protected:
  BuildCommand() {
    preamble = "EXAMPLES=" PIXBENCH_SOURCE "/examples; mkdir -p 'my code' && cd 'my code'; ";
  }

  void expect_done(const std::string& command) const {
    const Finished finished = shell(command);
    ASSERT_EQ(finished.status, 0) << command << "\n" << finished.out << finished.err;
  }

  [[nodiscard]] nlohmann::json own_result(const std::string& variant) const {
    return result_of(results("my code/pixbench-results/results.json"), variant);
  }
};

class GeneratorBuild : public BuildCommand {
 protected:
  void SetUp() override {
    if (std::string_view(PIXBENCH_HALIDE_ROOT).empty()) GTEST_SKIP() << "Halide is left out";
    expect_done("cp $EXAMPLES/generator/* .");
  }
};

TEST_F(BuildCommand, GatesACLibraryIn25LinesFromAMovedInstallation) {
  expect_done(
      PIXBENCH_CMAKE
      " --install " PIXBENCH_BIN
      "/.. --prefix ../first && mv ../first '../in place' && cp $EXAMPLES/c_library/* . && git "
      "init -q && git add . && git -c user.name=test -c user.email=test@invalid commit -qm First");
  EXPECT_LE(std::stoi(shell("wc -l <bench.cpp").out), 25);
  const std::string gate =
      "PATH=\"$PWD/../in place/bin:$PATH\"; pixbench gate --base-rev HEAD --build 'pixbench build "
      "bench.cpp darken.c --out build' --size 64x48 --threshold 10000";
  expect_done(gate);
  const Finished changed = shell("sed -i 's|/ 4|/ 5|' darken.c && " + gate);
  EXPECT_EQ(changed.status, 1) << changed.err;
  EXPECT_THAT(changed.out, HasSubstr("wrong by the base's rules"));
}

TEST_F(BuildCommand, FindsOurAlgorithmsAndReplacesItsEarlierWorker) {
  expect_done(
      "pixbench build $EXAMPLES/median_variant/select_window.cpp --out 'the worker' && pixbench "
      "run median/mine --type u8 --size 9x9 --worker 'the worker'");
  EXPECT_EQ(own_result("median/mine/select_window")["status"], "ok");
  write("my code/broken.cpp", "int first = undeclared;\nint second = also_undeclared;\n");
  const Finished broken = shell("pixbench build broken.cpp --out 'the worker'");
  EXPECT_EQ(broken.status, 2);
  EXPECT_THAT(broken.err, AllOf(ContainsRegex("broken.cpp:1:13: error: .*undeclared"),
                                Not(HasSubstr("also_undeclared")),
                                HasSubstr("The whole log is the worker/build.log")));
  EXPECT_THAT(read("my code/the worker/build.log"), HasSubstr("also_undeclared"));
  expect_refused("pixbench run --worker 'the worker'", "there is no pixbench-worker-* file");
}

constexpr const char* own_kernel = R"(#include <pixbench/cuda.h>
#include <pixbench/suites/transpose.h>
using namespace pixbench;

__device__ const float ones[2] = {1, 1};
extern __shared__ float unused[];

template <int Side>
__global__ void flip(const float* in, float* out, int in_stride, int out_stride) {
  extern __shared__ float tile[];
  const int x = blockIdx.x * Side, y = blockIdx.y * Side;
  tile[threadIdx.y * (Side + 1) + threadIdx.x] =
      abs(in[(y + threadIdx.y) * in_stride + x + threadIdx.x]) * ones[threadIdx.x % 2];
  if (in_stride == 0) unused[0] = 0;
  __syncthreads();
  out[(x + threadIdx.y) * out_stride + y + threadIdx.x] = tile[threadIdx.x * (Side + 1) + threadIdx.y];
}

static void run(Inputs in, Outputs out, Context& context) {
  flip<32><<<dim3(in[0].width / 32, in[0].height / 32), dim3(32, 32), 32 * 33 * 4, cuda::stream_of(context)>>>(
      in[0].row<float>(0), out[0].row<float>(0), in[0].row_stride, out[0].row_stride);
}

static const Registration own = cuda::register_variant(transpose_suite(), {.name = "mine", .types = {PixelType::f32},
    .prepare = [](const Shapes&, const TransposeParams&, Context&) { return Prepared(run); }});
)";

TEST_F(BuildCommand, CountsAndGatesAUsersKernelFromAnInstallation) {
  expect_done(PIXBENCH_CMAKE " --install " PIXBENCH_BIN "/.. --prefix ../prefix");
  preamble += "PATH=\"$PWD/../prefix/bin:$PATH\"; ";
  write("my code/flip.cu", own_kernel);
  const std::string build = "pixbench build flip.cu --emulate --out w";
  expect_done(build + " && pixbench traffic --worker w --size 64x32 --json >counts.json");
  const auto result = fitting("my code/counts.json", "traffic.schema.json").at("results").at(0);
  EXPECT_EQ(result["global_bytes"], 2 * 64 * 32 * 4 + 64 * 32);
  EXPECT_EQ(result["bank_conflicts"], 0);

  const Finished unpadded =
      shell("mkdir old && cp w/pixbench-worker-* old && sed -i 's/Side + 1/Side/' flip.cu && " +
            build + " && pixbench gate --traffic --base old --candidate w --size 64x32");
  EXPECT_EQ(unpadded.status, 1) << unpadded.err;
  EXPECT_THAT(unpadded.out, HasSubstr("bank_conflicts went from 0 to 1984"));

  expect_done("pixbench traffic sobel --size 64x32");
  expect_refused("sed -i 's/__syncthreads()/asm volatile(\"bar.sync 0;\")/' flip.cu && " + build,
                 "inline PTX");
}

TEST_F(BuildCommand, RefusesBadFlagsBeforeItCompiles) {
  expect_refused("pixbench build --out w", "needs a SOURCE");
  expect_refused("pixbench build absent.cpp --out w", "cannot read absent.cpp");
  expect_refused("touch 'a;b.cpp' && pixbench build 'a;b.cpp' --out w", "cannot take the ';'");
  expect_refused("touch a.cpp && pixbench build a.cpp --out w --outliers 50%", "from 0% to 20%");
  expect_refused("pixbench build a.cpp --out w --autoscheduler Adams2019",
                 "the sources register none");
}

TEST_F(GeneratorBuild, TakesItsSettingsFromFlagsAndFromASuiteFile) {
  const std::string build = "pixbench build tint_generator.cpp --out w ";
  expect_done("printf 'P3 2 1 255 10 20 30 40 50 60\\n' >'a photo.ppm'");
  write("my code/own.toml",
        "\xef\xbb\xbfsize = \"64x48\"\r\noutliers = \"1%\"\r\n[inputs]\r\ninput = \"a "
        "photo.ppm\"\r\nstrength = 0.25\r\n");
  expect_done(build +
              "--suite own.toml --tolerance 0.01 --param strip=4 --autoscheduler mullapudi2016 && "
              "pixbench run --worker w --samples 2");
  const auto result = own_result("tint/halide/mullapudi2016");
  EXPECT_EQ(result["case"], "tint/f32/64x48x3/files/threads=all");
  EXPECT_EQ(result["params"]["strength"], 0.25);
  EXPECT_EQ(own_result("tint/halide/manual")["status"], "ok");
  EXPECT_THAT(read("my code/pixbench-results/report.html"),
              HasSubstr("0.01 (relative), except for up to 1% of the pixels"));

  const auto expect_suite_refused = [&](const std::string& text, const std::string& cause) {
    write("my code/own.toml", text);
    expect_refused(build + "--suite own.toml --param strip=4", cause);
  };
  expect_suite_refused("[inputs]\nmatrx = 1", "did you mean: matrix");
  expect_suite_refused("[inputs]\nmatrix = [[1, 2], [3, 4]]", "matrix takes 3 rows of 3 values");
  expect_suite_refused("[inputs]\ninput = 'absent.png'", "absent.png");
  expect_suite_refused("size = ", "own.toml: line 1");
  expect_refused(build + "--param stripe=4", "stripe");
  expect_refused(build + "--autoscheduler Adams", "the choices are Mullapudi2016");
}

TEST_F(GeneratorBuild, AGateTimesANewScheduleAndCatchesANewAlgorithm) {
  const std::string build =
      "pixbench build tint_generator.cpp --suite tint.toml --size 136x64 --out new";
  const auto gate_after = [&](const std::string& edit) {
    return shell("sed -i " + edit + " tint_generator.cpp && " + build +
                 " && pixbench gate --base old --candidate new --threshold 10000");
  };
  expect_done(build + " && mkdir old && cp new/pixbench-worker-* old");
  // This schedule reads beyond what the base's does.
  const Finished rescheduled = gate_after(
      "-e 's/row).vectorize(x, 8)/row).vectorize(x, 16, TailStrategy::RoundUp)/' -e '$a /* "
      "HALIDE_REGISTER_GENERATOR(Old, old) */'");
  EXPECT_EQ(rescheduled.status, 0) << rescheduled.out << rescheduled.err;
  EXPECT_GE(fitting("my code/pixbench-gate/gate.json", "gate.schema.json")["verdicts"][0]["pairs"],
            6);
  // The same filter is moved by one pixel, so its input has the same size.
  const Finished shifted = gate_after(
      "-E -e 's/, TailStrategy::RoundUp//' -e 's/\\(x, 16/(x, 8/' -e 's/input\\(x/input(1 + x/g'");
  EXPECT_EQ(shifted.status, 1) << shifted.err;
  EXPECT_THAT(shifted.out, AllOf(HasSubstr("wrong by the base's rules"),
                                 HasSubstr("The reference of tint on f32 changed")));
}

TEST_F(GeneratorBuild, APrintedScheduleCanBePasted) {
  expect_done(
      "pixbench build tint_generator.cpp --size 256x64 --out w && pixbench tune tint --worker w "
      "--candidates 4");
  expect_done(
      R"(sed -i -e 's|#include <Halide.h>|#include "pixbench-tune/schedule.h"|' -e '/compute_at/d' -e 's|output.split.*|apply_schedule(get_pipeline());|' tint_generator.cpp && grep -q apply_schedule tint_generator.cpp)");
  expect_done(
      "pixbench build tint_generator.cpp --size 256x64 --out w && pixbench run tint/halide "
      "--worker w");
}

}  // namespace
}  // namespace pixbench::testing
