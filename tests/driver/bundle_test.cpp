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

}  // namespace
}  // namespace pixbench::testing
