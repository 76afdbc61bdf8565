// Values and files, as people really type and save them, must give the same result as the plain
// form.

#include "tests/support/programs.h"

namespace pixbench::testing {
namespace {

using AsTyped = ProgramTest;

TEST_F(AsTyped, FlagsMeanWhatTheySeemTo) {
  const std::string plain = shell(
                                "pixbench list --json sobel local_laplacian --type u8 --type u16 "
                                "--size 1920x1080 --size 3840x2160")
                                .out;
  ASSERT_THAT(plain, HasSubstr("local_laplacian/u16/3840x2160x3"));
  for (const std::string sizes :
       {"1920X1080 --size 4k", "1920×1080 --size 4K", "'1920 x 1080' --size '3840*2160'"})
    EXPECT_EQ(
        shell("pixbench list --json Sobel local-laplacian --type uint8 --type UINT16 --size " +
              sizes)
            .out,
        plain)
        << sizes;
}

TEST_F(AsTyped, AByteOrderMarkOrCrlfChangesNothing) {
  write("plain.toml", "size = '5x4'\n[set]\nr_sigma = 0.25\n");
  ASSERT_EQ(
      shell("pixbench run --worker $FAULTY '*right' && cp pixbench-results/results.json plain.json")
          .status,
      0);
  const auto read_both = [&](const std::string& filter) {
    return shell("for kind in toml json; do (" + filter +
                 ") <plain.$kind >saved.$kind; done; "
                 "pixbench list --json --config saved.toml && pixbench compare --json saved.json "
                 "&& pixbench history add saved.json --store kept >&2 && find kept")
        .out;
  };
  const std::string plain = read_both("cat");
  ASSERT_THAT(plain,
              AllOf(HasSubstr("r_sigma=0.25"), HasSubstr("invert/test/right"), HasSubstr("kept/")));
  for (const char* filter :
       {R"(printf '\xef\xbb\xbf'; sed 's/$/\r/')", R"(printf '\xff\xfe'; iconv -t UTF-16LE)",
        R"(printf '\xfe\xff'; iconv -t UTF-16BE)"})
    EXPECT_EQ(read_both(filter), plain) << filter;
}

TEST_F(AsTyped, NoLocaleChangesANumber) {
  if (shell("localedef -i de_DE -f UTF-8 ./de_DE.UTF-8").status != 0)
    GTEST_SKIP() << "the package locales is missing";
  const std::string german = "export LOCPATH=$PWD LC_ALL=de_DE.UTF-8; ";
  ASSERT_EQ(shell(german + "/usr/bin/printf %.1f 1").out, "1,0");
  const Finished timed = shell(german +
                               "pixbench run bilateral_grid/reference --set r_sigma=0.25 --size "
                               "1001x3 --dataset photo --timeout 59.5");
  ASSERT_EQ(timed.status, 0) << timed.err;
  EXPECT_EQ(results()["results"][0]["params"]["r_sigma"], 0.25);
  EXPECT_THAT(timed.out, Not(ContainsRegex("[0-9],[0-9]")));
  const std::string outputs =
      "pixbench report pixbench-results --out again >&2; cat again/report.html; pixbench compare "
      "pixbench-results --csv";
  EXPECT_EQ(shell(german + outputs).out, shell("export LC_ALL=C; " + outputs).out);
}

}  // namespace
}  // namespace pixbench::testing
