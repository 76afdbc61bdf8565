#include "tests/support/programs.h"

namespace pixbench::testing {
namespace {

using Bundle = ProgramTest;

TEST_F(Bundle, RunsFromAnyFolderOnItsOwnLibraries) {
  const Finished packed =
      shell(PIXBENCH_SOURCE "/scripts/bundle --small --from " PIXBENCH_BIN
                            "/.. --out small.tar.gz && "
                            "mkdir 'moved here' && tar -C 'moved here' -xf small.tar.gz");
  ASSERT_EQ(packed.status, 0) << packed.err;
  const std::string bin = "'moved here'/pixbench/bin/";
  EXPECT_EQ(shell("ldd " + bin +
                  "* | grep '=>' | grep -v 'moved here' | grep -vE 'lib(c|m|dl|rt|pthread)\\.so'")
                .out,
            "");

  const Finished timed = shell("env -i " + bin + "pixbench run sobel --size 64x64");
  EXPECT_EQ(timed.status, 0) << timed.err;
  EXPECT_EQ(result_of(results(), "sobel/reference/naive")["status"], "ok");
  expect_refused(bin + "pixbench run --image small.tar.gz", "no image codecs");
}

TEST_F(Bundle, TheWholeOneBringsItsCodecsAndItsPhotograph) {
  const Finished packed = shell(PIXBENCH_SOURCE "/scripts/bundle --from " PIXBENCH_BIN
                                                "/.. --out all.tar.gz && tar -xf all.tar.gz");
  ASSERT_EQ(packed.status, 0) << packed.err;
  const std::string run =
      "pixbench/bin/pixbench run sobel/reference --type u8 --size 64x64 --dataset photo";
  const Finished timed = shell("env -i LD_DEBUG=libs LD_DEBUG_OUTPUT=loaded " + run);
  EXPECT_EQ(timed.status, 0) << timed.err;
  EXPECT_THAT(shell("cat loaded.* | grep 'calling init'").out,
              AllOf(HasSubstr("/../lib/libtiff.so"),
                    Not(ContainsRegex("init: /(usr/)?lib[^\n]*lib(vips|glib|png|stdc)"))));
  expect_refused(": >pixbench/share/pixbench/flower.png; " + run,
                 "pixbench/share/pixbench/flower.png");
}

}  // namespace
}  // namespace pixbench::testing
