#include <vips/vips8>

#include "tests/support/image_writers.h"
#include "tests/support/programs.h"

namespace pixbench::testing {
namespace {

using ::testing::ElementsAre;
using vips::VImage;

class ImageFiles : public ProgramTest {
 protected:
  ImageFiles() { VIPS_INIT("tests"); }

  /// A 64x48 RGB image whose channels differ and which does not compress to almost nothing.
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

  [[nodiscard]] std::vector<std::string> conversions(const std::string& path) const {
    const Finished finished = shell("pixbench run transpose/reference --samples 1 --image " + path);
    EXPECT_EQ(finished.status, 0) << finished.err;
    std::vector<std::string> found;
    const auto run = results();
    for (const auto& result : run["results"]) found.push_back(result["conversion"]);
    return found;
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
  save(picture(), "pyramid.tif[compression=packbits,tile,tile_width=16,tile_height=16,pyramid]");
  save(picture().bandjoin(7), "alpha.png");
  std::filesystem::copy(folder / "a.png", folder / "é [1] $x.JPG");
  for (const char* name : {"a.png", "a.tif", "a.ppm", "pyramid.tif", "alpha.png", "'é [1] $x.JPG'"})
    EXPECT_TRUE(same(as_read(name), picture())) << name;
}

TEST_F(ImageFiles, AProgressiveJpegGivesTheSamePixels) {
  save(picture(), "plain.jpg");
  save(picture(), "progressive.jpg[interlace]");
  EXPECT_TRUE(same(as_read("plain.jpg"), as_read("progressive.jpg")));
}

TEST_F(ImageFiles, JpegDataGivesWhatAnotherReaderGets) {
  save(picture(), "a.jpg");
  save(picture(), "strips.tif[compression=jpeg,tile_height=32]");
  save(picture(), "tiles.tif[compression=jpeg,tile,tile_width=48,tile_height=32]");
  for (const char* name : {"a.jpg", "strips.tif", "tiles.tif"})
    EXPECT_TRUE(same(as_read(name), load(name))) << name;
}

TEST_F(ImageFiles, ApplyWritesEveryPageOfATallStack) {
  write("a.pgm", "P2 1 1 255 7\n");
  ASSERT_EQ(
      shell("pixbench apply transpose/reference/naive a.pgm --size 60000x1x170 --out out").status,
      0);
  EXPECT_EQ(load("out/output.tiff").get_int("n-pages"), 170);
  EXPECT_THAT(load("out/output.tiff[page=169]")(0, 59999), ElementsAre(7));
}

TEST_F(ImageFiles, SixteenBitsAreKeptWholeWithAlphaOrWithout) {
  const VImage deep = (picture() * 256 + 77)
                          .cast(VIPS_FORMAT_USHORT)
                          .copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_RGB16));
  save(deep.bandjoin(9).cast(VIPS_FORMAT_USHORT), "deep.png[interlace]");
  save(deep[1].copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_GREY16)),
       "grey.TIF");
  EXPECT_TRUE(same(as_read("deep.png"), deep));
  EXPECT_TRUE(same(as_read("grey.TIF"), deep[1]));
}

TEST_F(ImageFiles, PackedTwelveBitSamplesKeepTheirValues) {
  const std::vector<std::uint32_t> expected{0x001, 0xabc, 0xfff, 0x123, 0x456, 0x789};
  write("camera.tif", tiff_file({tiff_directory({3, 2, 1, 12, expected})}));
  const VImage read = as_read("camera.tif");
  for (int i = 0; i < 6; ++i) EXPECT_THAT(read(i % 3, i / 3), ElementsAre(expected[i]));
  EXPECT_THAT(as_read("camera.tif --type f32")(2, 0), ElementsAre(1));
  EXPECT_THAT(conversions("camera.tif"),
              ElementsAre("12-bit samples unpacked, values kept, with white at 4095"));
}

TEST_F(ImageFiles, APfmIsReadFromItsBottomRowUp) {
  write("a.pfm", std::string("Pf\n1 2\n-1.0\n") + std::string("\0\0\x80\x3f\0\0\0\x40", 8));
  EXPECT_THAT(as_read("a.pfm")(0, 0), ElementsAre(2));
}

TEST_F(ImageFiles, AFolderGivesEachImageAndEveryConversionIsRecorded) {
  std::filesystem::create_directories(folder / "mes images/nested");
  save(picture(), "mes images/1 été.PNG");
  save(picture().bandjoin(7), "mes images/2.png");
  save(picture(), "mes images/3.tif[page_height=24]");
  save((picture()[0] > 90).copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_B_W)),
       "mes images/4.tif[bitdepth=1,miniswhite]");
  // Not every build of libvips can write a palette, so this is a 1x1 PNG that has one.
  ASSERT_EQ(shell("base64 -d >'mes images/5.png' <<<"
                  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAMAAAAoyzS7AAAAA1BMVEUQ"
                  "gPA9YvT9AAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==")
                .status,
            0);
  write("mes images/._1.PNG", "not a picture");
  write("mes images/notes.txt", "nor this");
  EXPECT_THAT(
      conversions("'mes images'"),
      ElementsAre("", "alpha dropped", "2 pages as planes",
                  "1-bit to u8 as n x 255, inverted, as its 0 is white", "palette looked up"));
  const auto run = results();
  EXPECT_EQ(run["results"][0]["dataset"], "1 été.PNG");
  EXPECT_EQ(run["results"][0]["input_hash"], run["results"][1]["input_hash"]);
  EXPECT_NE(run["results"][0]["input_hash"], run["results"][2]["input_hash"]);
  expect_refused("pixbench run --image 'mes images/nested'",
                 "has no PNG, JPEG, TIFF, PNM or PFM file");
}

TEST_F(ImageFiles, AHugeHeaderIsRefusedUnread) {
  write("wide.pgm", "P2 70000 70000 255 1");
  expect_refused("pixbench run --image wide.pgm", "wide.pgm: a plane may have at most");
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
                 "text.png: it is not a PNG, JPEG, TIFF, PNM or PFM file");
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

TEST_F(ImageFiles, MagnitudesThatCouldOverflowAreRefused) {
  save((picture()[0].cast(VIPS_FORMAT_FLOAT) * 0 - 3e37)
           .copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_B_W)),
       "large.tif");
  expect_refused("pixbench run stencil --set shape=box25 --image large.tif",
                 "large.tif holds a magnitude of 3e+37");
  EXPECT_EQ(shell("pixbench run sobel --image large.tif --samples 1").status, 0);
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
