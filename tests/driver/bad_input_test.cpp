#include "tests/support/programs.h"

namespace pixbench::testing {
namespace {

using BadInput = ProgramTest;

TEST_F(BadInput, AnUnknownNameGetsTheNearest) {
  expect_refused("pixbench rnu", "did you mean: run");
  expect_refused("pixbench run medain", "did you mean: median");
  expect_refused("pixbench run median/reference/niave", "did you mean: median/reference/naive");
  expect_refused("pixbench run reference", "*/reference/*");
  expect_refused("pixbench run --sample 3", "did you mean: --samples");
  expect_refused("pixbench list --dataset seene", "did you mean: scene");
  expect_refused("pixbench list --preset fulll", "did you mean: full");
  expect_refused("pixbench check --isa avx", "avx2");
  expect_refused("pixbench check median --set radios=2", "did you mean: radius");
  expect_refused("pixbench-worker-cpu --sise 8x8", "--size");
  EXPECT_FALSE(std::filesystem::exists(folder / "pixbench-results"));
}

TEST_F(BadInput, AValueOutOfRangeGetsItsRange) {
  expect_refused("pixbench run median --set radius=256", "from 0 to 255");
  expect_refused("pixbench run --set r_sigma=0", "from 0.02 to 1");
  expect_refused("pixbench list histogram --type u8 --set min=5 --set min=500", "min=500");
  expect_refused("pixbench run sobel --require median", "none of the selected");
  expect_refused("pixbench run --samples 0", "from 1 to 100000");
  expect_refused("pixbench run --timeout=-1", "--timeout must be");
  expect_refused("pixbench run --size 0x5", "from 1 to 16777216");
  expect_refused("pixbench run --cpus 1023", "may use");
}

TEST_F(BadInput, EachLimitIsStated) {
  EXPECT_EQ(
      shell("pixbench list sobel --size 16777216x255 --size 65537x65535 --threads 1024").status, 0);
  expect_refused("pixbench list --size 16777217x1", "from 1 to 16777216");
  expect_refused("pixbench list --size 65536x65536", "at most 4294967295");
  expect_refused("pixbench list --threads 1025", "from 1 to 1024");
  expect_refused("pixbench list sobel $(seq -f --size=%gx1 400) $(seq -f --threads=%g 400)",
                 "more than 100000 cases");
}

TEST_F(BadInput, AnOutputPastTheLimitsIsRefusedWithItsSize) {
  expect_refused("pixbench run resize --size 16384x8192 --set scale=8", "131072x65536");
  expect_refused("pixbench run unwrap --size 8k --set stride_x=1 --set stride_y=1", "64x33093649");
  EXPECT_FALSE(std::filesystem::exists(folder / "pixbench-results"));
}

TEST_F(BadInput, AnUnwritableFolderIsFoundBeforeAnyTiming) {
  write("file", "kept");
  for (const char* out : {"file", "file/under", "/proc"}) {
    const Finished finished =
        shell(std::string("pixbench run --worker $FAULTY '*hangs' --out ") + out);
    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.err, AllOf(HasSubstr(out), Not(HasSubstr("[1/1"))));
  }
  EXPECT_EQ(read("file"), "kept");
}

TEST_F(BadInput, AProgramThatIsNotAWorkerIsRefused) {
  expect_refused("pixbench list --worker absent", "absent: No such file");
  expect_refused("pixbench list --worker /bin/true", "does not answer as a pixbench worker");
  expect_refused("pixbench list --worker .", "no pixbench-worker-* file");
}

TEST_F(BadInput, AConfigFileGetsItsLineOrKey) {
  write("broken.toml", "size = '8x8'\ntype = u8\n");
  expect_refused("pixbench list --config broken.toml", "broken.toml, line 2");
  write("typo.toml", "sise = '8x8'\n");
  expect_refused("pixbench list --config typo.toml", "--size");
  expect_refused("pixbench list --config absent.toml", "absent.toml: No such file");
  write("nested.toml", "\nconfig = 'typo.toml'\n");
  expect_refused("pixbench list --config nested.toml",
                 "nested.toml, line 2: a config file cannot name another");
}

TEST_F(BadInput, AKeyOfVeryManyPartsIsRefusedAndOtherDotsAreNot) {
  for (const std::string part : {"a.", "'a,' . ", R"("\"=".)"}) {
    std::string key;
    for (int i = 0; i < 50'000; ++i) key += part;
    for (const std::string& line :
         {key + "z = 1", "[" + key + "z]", "set = {x = '''a'''', " + key + "z = 1}"}) {
      write("long.toml", "# It's on line 2.\n" + line);
      expect_refused("pixbench list --config long.toml",
                     "long.toml, line 2: a key may have at most");
    }
  }
  const std::string dots(99, '.');
  write("dots.toml", "# " + dots + "\n[run]\nout = '" + dots + "'\n");
  EXPECT_EQ(shell("pixbench list sobel/reference --config dots.toml").status, 0);
}

TEST_F(BadInput, AConfigFileMayHaveATableForEachCommand) {
  const Finished listed =
      shell(R"(pixbench --help | sed -nE 's/^  ([a-z]+) .*/[\1]/p' | sort -u | sed 'a x = 1' |
      sed '/list/{n;d}' | tee all.toml | pixbench list sobel/reference --config /dev/stdin)");
  EXPECT_THAT(read("all.toml"), HasSubstr("[traffic]\nx = 1"));
  EXPECT_EQ(listed.status, 0) << listed.err;
}

TEST_F(BadInput, APipeIsReadLikeAFile) {
  const Finished piped = shell(
      "pixbench run sobel/reference --size 8x8 --type u8 --samples 1 && "
      "r=pixbench-results/results.json && "
      "cat $r | pixbench history add /dev/stdin --store s && mkfifo s/idle.json && pixbench "
      "history show --store s && "
      "pixbench compare a=<(cat $r) b=<(cat $r)");
  EXPECT_EQ(piped.status, 0) << piped.err;
  expect_refused("echo '{' | pixbench report /dev/stdin", "cut off");
  expect_refused("pixbench report /dev/zero", "larger than the limit of 256 MB");
}

TEST_F(BadInput, AResultsFileGetsItsNameAndTheCause) {
  expect_refused("pixbench report absent.json", "absent.json: No such file");
  const std::vector<std::array<std::string, 2>> files{
      {R"({"format": 1, "results": [)", "cut off"},
      {R"({"cases": []})", "not a pixbench results file"},
      {R"({"format": 2, "results": []})", "has format 2"},
      {R"({"format": 1, "results": [{"case": "a"}]})", "result 1: the field variant is missing"},
      {std::string(1000, '['), "more than 64 levels"}};
  for (const auto& [content, cause] : files) {
    write("bad.json", content);
    expect_refused("pixbench report bad.json", cause);
  }
  expect_refused("truncate -s 257MB big.json && pixbench report big.json", "limit of 256 MB");
}

}  // namespace
}  // namespace pixbench::testing
