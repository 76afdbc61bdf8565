#include <vips/vips8>

#include "tests/support/programs.h"

namespace pixbench::testing {
namespace {

using ::testing::ElementsAre;
using vips::VImage;

class ImageFiles : public ProgramTest {
 protected:
  ImageFiles() { VIPS_INIT("tests"); }

  /// 64x48 RGB, different in each channel and not compressible to nothing.
  static VImage picture() {
    const VImage place = VImage::xyz(64, 48);
    return (place[0] * 3)
        .bandjoin(place[1] * 5)
        .bandjoin(place[0] * place[1] % 251)
        .cast(VIPS_FORMAT_UCHAR)
        .copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_sRGB));
  }

  void save(const VImage& image, const std::string& name) const {
    image.write_to_file((folder / name).c_str());
  }
  [[nodiscard]] VImage load(const std::string& name) const {
    return VImage::new_from_file((folder / name).c_str());
  }

  /// A median of radius 0 changes nothing, and so shows how the file was read.
  [[nodiscard]] VImage as_read(const std::string& arguments) {
    const std::string out = "out" + std::to_string(++outputs_);
    const Finished finished = shell("pixbench apply median/reference/naive --set radius=0 --out " +
                                    out + " " + arguments);
    EXPECT_EQ(finished.status, 0) << finished.err;
    return load(out + "/output.tiff[n=-1]");
  }

  static bool same(const VImage& a, const VImage& b) {
    return a.format() == b.format() && a.bands() == b.bands() && (a - b).abs().max() == 0;
  }

 private:
  int outputs_ = 0;
};

TEST_F(ImageFiles, EveryLosslessFormGivesTheSamePixels) {
  save(picture(), "a.png[interlace]");
  save(picture(), "a.tif[compression=lzw,tile]");
  save(picture(), "a.ppm");
  save(picture().bandjoin(7), "alpha.png");
  std::filesystem::copy(folder / "a.png", folder / "é [1] $x.JPG");
  for (const char* name : {"a.png", "a.tif", "a.ppm", "alpha.png", "'é [1] $x.JPG'"})
    EXPECT_TRUE(same(as_read(name), picture())) << name;
}

TEST_F(ImageFiles, AJpegIsTurnedUpright) {
  VImage turned = picture().copy();
  turned.set("orientation", 6);
  save(turned, "a.jpg[Q=95]");
  const VImage read = as_read("a.jpg");
  EXPECT_EQ(std::pair(read.width(), read.height()), std::pair(48, 64));
  EXPECT_LT((read[0] - picture().rot90()[0]).abs().avg(), 8);
}

TEST_F(ImageFiles, FloatPagesBecomePlanesAndComeBackAsPages) {
  const VImage pages = (picture()[2] / 100 - 1)
                           .cast(VIPS_FORMAT_FLOAT)
                           .copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_B_W));
  save(pages, "stack.tif[page_height=12]");
  const VImage read = as_read("stack.tif");
  EXPECT_TRUE(same(read, pages));
  EXPECT_EQ(read.get_int("n-pages"), 4);
  expect_refused("pixbench run local_laplacian --image stack.tif", "only --type narrows");
}

TEST_F(ImageFiles, BitsAndAPnmHeaderSetTheValueOfWhite) {
  write("twelve.pgm", "P2\n# from a camera\n2 1\n4095\n819 4095\n");
  write("sixteen.pgm", "P2\n2 1\n65535\n819 4095\n");
  EXPECT_THAT(as_read("twelve.pgm --type f32")(1, 0), ElementsAre(1));
  EXPECT_THAT(as_read("sixteen.pgm")(0, 0), ElementsAre(819));
  EXPECT_THAT(as_read("sixteen.pgm --bits 12")(0, 0), ElementsAre(819));
  EXPECT_THAT(as_read("sixteen.pgm --bits 12 --type u8")(0, 0), ElementsAre(51));
  expect_refused("pixbench run --image sixteen.pgm --bits 10", "holds the value 4095");
}

TEST_F(ImageFiles, ApplyWritesEachOutput) {
  write("a.pgm", "P2 3 1 255 0 10 255\n");
  ASSERT_EQ(shell("pixbench apply sobel/reference/naive a.pgm --out out && "
                  "pixbench apply histogram/reference/naive a.pgm --set bins=2 --out out")
                .status,
            0);
  EXPECT_THAT(load("out/dx.tiff")(1, 0), ElementsAre(1020));
  EXPECT_THAT(load("out/dy.tiff")(1, 0), ElementsAre(0));
  EXPECT_EQ(read("out/counts.csv"), "plane,bin,count\n0,0,2\n0,1,1\n");
}

TEST_F(ImageFiles, ApplyKeepsItsInput) {
  save(picture(), "output.tiff");
  expect_refused("pixbench apply median/reference/naive output.tiff --out .",
                 "would replace the input");
}

TEST_F(ImageFiles, RunKeepsTheFilesSizeAndRecordsTheConversion) {
  save(picture(), "a.png");
  const Finished finished = shell("pixbench run '*/reference/*' --image a.png --samples 1");
  EXPECT_THAT(finished.err, HasSubstr("a.png for local_laplacian: u8 to u16 as n x 257"));
  const auto result = result_of(results(), "bilateral_grid/reference/naive");
  EXPECT_EQ(result["case"], "bilateral_grid/f32/64x48x3/a.png/threads=all");
  EXPECT_EQ(result["conversion"], "u8 to f32 as n / 255");
}

TEST_F(ImageFiles, ThePhotographIsPinnedAndCredited) {
  ASSERT_EQ(shell("pixbench run sobel/reference --dataset photo --size 64x64 --samples 1").status,
            0);
  EXPECT_THAT(read("pixbench-results/report.html"), HasSubstr("JPEG XL Project Authors"));
  save(picture(), "a.png");
  expect_refused("PIXBENCH_PHOTO=a.png pixbench run --dataset photo", "hash to");
}

TEST_F(ImageFiles, ABadFileGetsItsNameAndTheCause) {
  expect_refused("pixbench run --image absent.png", "absent.png: No such file");
  write("text.png", "not a picture at all");
  expect_refused("pixbench run --image text.png",
                 "text.png: it is not a PNG, JPEG, TIFF or PNM file");
  write("empty.png", "");
  expect_refused("pixbench run --image empty.png", "empty.png: the file is empty");
  for (const std::string name : {"cut.png", "cut.jpg", "cut.tif", "cut.ppm"}) {
    save(picture(), name);
    write(name, read(name).substr(0, read(name).size() * 3 / 4));
    expect_refused("pixbench run --image " + name, name + ": it is cut off");
  }
  write("bits.pbm", "P4\n8 2\n\xff\xff");
  expect_refused("pixbench run --image bits.pbm", "bits.pbm: it is a one-bit PBM");
  write("black.pgm", "P2 1 1 0 0\n");
  expect_refused("pixbench run --image black.pgm", "black.pgm");
  write("cut.pgm", "P2 3 2 255 1 2 3 4");
  expect_refused("pixbench run --image cut.pgm", "cut.pgm: it is cut off");
}

TEST_F(ImageFiles, NanIsRefusedWhereTheAlgorithmIsNotDefinedForIt) {
  save((picture()[0].cast(VIPS_FORMAT_FLOAT) * std::nan(""))
           .copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_B_W)),
       "nan.tif");
  expect_refused("pixbench run median --image nan.tif", "not defined for NaN");
  EXPECT_EQ(shell("pixbench run transpose/reference --image nan.tif --samples 1").status, 0);
}

}  // namespace
}  // namespace pixbench::testing
