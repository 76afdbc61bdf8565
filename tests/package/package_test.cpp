// Tests pixbench as users get it: installed and then moved, or fetched into their own build.

#include <filesystem>
#include <string_view>

#include "tests/support/programs.h"

namespace pixbench::testing {
namespace {

class Package : public ProgramTest {
 protected:
  void SetUp() override {
    expect_success(PIXBENCH_CMAKE " --install " PIXBENCH_BIN
                                  "/.. --prefix first && mv first 'in place'");
  }

  /// Runs the command with the installed programs on the path instead of the build tree's.
  [[nodiscard]] Finished as_user(const std::string& command) const {
    return shell("export PATH=\"$PWD/in place/bin:$(dirname " PIXBENCH_CMAKE "):${PATH#*:}\"; " +
                 command);
  }

  void expect_success(const std::string& command) const {
    const Finished finished = as_user(command);
    ASSERT_EQ(finished.status, 0) << command << "\n" << finished.out << finished.err;
  }

  /// Builds the released copy of an example, which represents a project written for that release.
  void build_example(const std::string& name, const std::string& flags = "") const {
    expect_success(
        "cp -r " PIXBENCH_SOURCE "/tests/released/examples/" + name +
        "/* . && "
        "cmake -G Ninja -B build -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS='-Wall -Werror' " +
        flags + " && cmake --build build");
  }

  void expect_every_command_to_work(const std::string& variant) const {
    const std::string selection = " " + variant + " --size 64x48 --store history";
    expect_success("pixbench run --worker build" + selection);
    EXPECT_EQ(result_of(results(), variant)["status"], "ok");
    expect_success(
        "cp -r build old && pixbench gate --base old --candidate build --threshold 10000" +
        selection);
    EXPECT_GE(fitting("pixbench-gate/gate.json", "gate.schema.json")["verdicts"][0]["pairs"], 6);
    EXPECT_THAT(as_user("pixbench history show --store history").out, HasSubstr(variant));
    expect_success("pixbench report --store history && grep -q " + variant +
                   " pixbench-site/index.html");
  }
};

TEST_F(Package, HasTheProgramsTheSchemasAndTheCodecs) {
  expect_success(
      "pixbench run sobel --size 64x64 --dataset photo --samples 1 && ls "
      "pixbench-results/thumbnails/*.png");
  EXPECT_THAT(shell("ls 'in place'/share/pixbench/schemas").out, HasSubstr("results.schema.json"));
  EXPECT_EQ(shell("grep -rlF " PIXBENCH_SOURCE " 'in place'/{lib/cmake,include}").out, "");
}

TEST_F(Package, CompletesCommandsFlagsAndVariants) {
  const auto completions = [&](const std::string& words) {
    return as_user(
               "source 'in place/share/bash-completion/completions/pixbench'; "
               "COMP_WORDS=(pixbench " +
               words +
               "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _pixbench pixbench \"${COMP_WORDS[-1]}\" "
               "\"${COMP_WORDS[-2]}\"; echo \"${COMPREPLY[*]}\"")
        .out;
  };
  EXPECT_EQ(completions("h"), "history\n");
  EXPECT_EQ(completions("history ''"), "acknowledge add check rename show\n");
  EXPECT_EQ(completions("run --res"), "--resume\n");
  EXPECT_EQ(completions("gate --preset s"), "standard\n");
  EXPECT_EQ(completions("check sobel/r"), "sobel/reference/naive\n");
  EXPECT_EQ(completions("check --worker $FAULTY invert/r"), "invert/reference/naive\n");
  EXPECT_EQ(completions("run --image ''"), "\n");
  EXPECT_EQ(completions("run --resume sobel/r"), "sobel/reference/naive\n");
  EXPECT_EQ(completions("tune --strategy ''"), "genetic random\n");
  EXPECT_EQ(completions("run --isa b"), "baseline\n");
  EXPECT_EQ(completions("history add --commit-"), "--commit-time\n");
  EXPECT_EQ(completions("apply sobel/reference/naive ''"), "\n");
  EXPECT_EQ(completions("compare ''"), "\n");
}

TEST_F(Package, TakesANewVariantOfTheMedianInUnder30Lines) {
  build_example("median_variant");
  EXPECT_LT(std::stoi(shell("cat CMakeLists.txt *.cpp | wc -l").out), 30);
  EXPECT_THAT(as_user("ctest --test-dir build").out,
              AllOf(HasSubstr("median/mine/select_window"), HasSubstr("0 tests failed out of 1")));
  expect_every_command_to_work("median/mine/select_window");
}

TEST_F(Package, TakesANewAlgorithm) {
  build_example("new_algorithm",
                "-DPIXBENCH_GATE_BASE=old '-DPIXBENCH_GATE_FLAGS=--size=64x48;--threshold=10000'");
  EXPECT_THAT(as_user("ctest --test-dir build").out, HasSubstr("0 tests failed out of 2"));
  expect_every_command_to_work("crossfade/imaging/row_pairs");
  EXPECT_THAT(as_user("ctest --test-dir build -L perf").out, HasSubstr("0 tests failed out of 1"));
  EXPECT_THAT(shell("ninja -C build -t commands imaging").out, HasSubstr("-falign-loops=64"));
}

TEST_F(Package, TakesAHalideGeneratorAndACudaKernel) {
  if (std::string_view(PIXBENCH_HALIDE_ROOT).empty()) GTEST_SKIP() << "Halide is left out";
  build_example("halide_and_cuda", "-DHalide_ROOT=" PIXBENCH_HALIDE_ROOT);
  const Finished tested = as_user("ctest --test-dir build");
  EXPECT_EQ(tested.status, 0) << tested.out;
  EXPECT_THAT(tested.out, AllOf(ContainsRegex("breadth_first [. ]+Passed"),
                                ContainsRegex("sliding_rows [. ]+Passed")));
  if (std::filesystem::exists(folder / "in place/bin/pixbench-worker-cuda")) {
    EXPECT_THAT(tested.out, HasSubstr("blur/cuda/thread_per_pixel"));
  }
  expect_every_command_to_work("blur/halide/sliding_rows");
  expect_success(
      "pixbench tune blur --worker build --size 256x64 --candidates 3 && test -s "
      "pixbench-tune/schedule.json");
}

TEST_F(Package, WorksWithSeveralConfigurations) {
  expect_success(
      "cmake -G 'Ninja Multi-Config' -B build -S 'in "
      "place/share/doc/pixbench/examples/median_variant' && "
      "cmake --build build --config Release && ctest --test-dir build -C Release --no-tests=error "
      "&& "
      "pixbench run median/mine --type u8 --size 8x8 --worker build/Release");
  EXPECT_EQ(results()["workers"]["mine"]["optimised"], true);
}

using Packed = ProgramTest;

TEST_F(Packed, AsTgzAndAsDebHoldsAWorkingInstallation) {
  if (shell("command -v dpkg-shlibdeps").status != 0)
    GTEST_SKIP() << "the package dpkg-dev is missing";
  const Finished packed =
      shell("$(dirname " PIXBENCH_CMAKE ")/cpack --config " PIXBENCH_BIN
            "/../CPackConfig.cmake -B $PWD && "
            "tar -xf pixbench-*.tar.gz && dpkg-deb --extract pixbench_*.deb deb && dpkg-deb "
            "--field pixbench_*.deb Depends && "
            "for root in pixbench-*/ deb/usr; do $root/bin/pixbench run sobel/reference --size 9x9 "
            "--dataset photo && "
            "test -e $root/lib/cmake/pixbench/pixbenchConfig.cmake || exit 1; done");
  EXPECT_EQ(packed.status, 0) << packed.out << packed.err;
  EXPECT_THAT(packed.out, AllOf(HasSubstr("libfmt-dev"), HasSubstr("libtiff")));
}

using Fetched = ProgramTest;

// Compiling the whole harness again would take minutes, so only the user's own file is compiled.
TEST_F(Fetched, OffersTheSameAndBuildsNoneOfOurVariantsOrTests) {
  const Finished built =
      shell("cp " PIXBENCH_SOURCE
            "/examples/median_variant/* . && sed -i 's/^find_package.*/"
            "include(FetchContent)\\nFetchContent_Declare(pixbench GIT_REPOSITORY "
            "unused)\\nFetchContent_MakeAvailable(pixbench)/' CMakeLists.txt && " PIXBENCH_CMAKE
            " -G Ninja -B build -DFETCHCONTENT_SOURCE_DIR_PIXBENCH=" PIXBENCH_SOURCE
            " && "
            "ninja -C build -t commands CMakeFiles/pixbench-worker-mine.dir/select_window.cpp.o | "
            "tail -1 | (cd build && sh)");
  ASSERT_EQ(built.status, 0) << built.out << built.err;
  EXPECT_THAT(shell("ninja -C build -t commands all").out,
              AllOf(HasSubstr("bin/pixbench "), HasSubstr("-o pixbench-worker-mine"),
                    Not(HasSubstr("/variants/")), Not(HasSubstr("/tests/")),
                    Not(HasSubstr("halide_runtime"))));
}

}  // namespace
}  // namespace pixbench::testing
