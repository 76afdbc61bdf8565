// Files that hold more than one picture, unknown kinds of sample, or too little.

#include <gmock/gmock.h>

#include "tests/support/decoding.h"

namespace pixbench::testing {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

Raster one_pixel(const std::vector<std::uint32_t>& samples, std::int64_t bits = 8) {
  return {1, 1, std::ssize(samples), bits, samples};
}

Tags described_as(const std::string& text) {
  return {{tag::description, {text.c_str(), text.c_str() + text.size() + 1}}};
}

TEST(TiffReader, DividesColoursByAssociatedAlphaOnly) {
  const auto read = [](const Raster& pixel, std::uint64_t kind) {
    return reading_of(tiff_file(
        {tiff_directory(pixel, {{tag::photometric, {2}}, {tag::extra_samples, {kind}}})}));
  };
  EXPECT_THAT(read(one_pixel({10, 20, 30, 51}), 2).pixels.samples, ElementsAre(10, 20, 30));
  const Reading divided = read(one_pixel({10, 20, 30, 51}), 1);
  EXPECT_THAT(divided.pixels.samples, ElementsAre(50, 100, 150));
  EXPECT_EQ(divided.notes, "colours divided by their associated alpha, alpha dropped");
  EXPECT_THAT(read(one_pixel({0, 0, 0, 0}), 1).pixels.samples, Each(0));
  const auto bits = [](float value) { return std::bit_cast<std::uint32_t>(value); };
  EXPECT_THAT(read(one_pixel({bits(0.25), bits(0.5), bits(2), bits(0.5)}, 32), 1).pixels.samples,
              ElementsAre(bits(0.5), bits(1), bits(4)));
}

TEST(TiffReader, ReadsAStackThatOneDirectoryDescribes) {
  for (const Tags& tags : {described_as("ImageJ=1.54\nimages=3\nslices=3\n"),
                           described_as(R"({"shape": [3, 1, 1], "truncated": true})"),
                           Tags{{tag::metamorph_slices, {0, 0, 0}}}}) {
    TiffDirectory stack = tiff_directory(one_pixel({0}, 16), tags);
    stack.blocks = {packed_row({0x102, 0x304, 0x506}, 16)};
    stack.tags[tag::strip_bytes] = {2};
    const Reading read = reading_of(tiff_file({stack}, {.big_endian = true}));
    EXPECT_THAT(read.pixels.samples, ElementsAre(0x102, 0x304, 0x506)) << read.refusal;
    EXPECT_EQ(read.notes, "3 slices as planes");
  }
}

TEST(TiffReader, TellsACutStackFromOneSliceSavedWithItsDescription) {
  const TiffDirectory slice = tiff_directory({10, 10, 1, 8, std::vector<std::uint32_t>(100)},
                                             described_as("ImageJ=1.54\nimages=3\n"));
  EXPECT_THAT(reading_of(tiff_file({slice}, {.directory_first = true})).refusal,
              HasSubstr("gives 3 slices and it holds 1, so either it is cut off"));
  EXPECT_EQ(reading_of(tiff_file({slice})).notes,
            "only 1 of the 3 slices that its description gives");
}

TEST(TiffReader, FindsThePictureAmongChildDirectories) {
  const Reading with_overview =
      reading_of(tiff_file({tiff_directory(one_pixel({7}), {{tag::children, {0}}}),
                            tiff_directory(one_pixel({9}), {{tag::subfile_type, {1}}})}));
  const Reading behind_thumbnail = reading_of(
      tiff_file({tiff_directory(one_pixel({9}), {{tag::children, {0}}, {tag::subfile_type, {1}}}),
                 tiff_directory(one_pixel({7}))}));
  for (const Reading& read : {with_overview, behind_thumbnail}) {
    EXPECT_THAT(read.pixels.samples, ElementsAre(7));
    EXPECT_EQ(read.notes, "1 reduced image left out");
  }
  EXPECT_THAT(reading_of(tiff_file({tiff_directory(one_pixel({9}), {{tag::subfile_type, {1}}})}))
                  .pixels.samples,
              ElementsAre(9));
}

TEST(TiffReader, ReadsThousandsOfPagesAndRefusesMoreThanTheLimit) {
  std::vector<TiffDirectory> pages;
  std::vector<std::uint32_t> numbers;
  pages.reserve(4000);
  for (std::uint32_t page = 0; page < 4000; ++page)
    pages.push_back(tiff_directory(one_pixel({numbers.emplace_back(page)}, 16)));
  EXPECT_EQ(reading_of(tiff_file(pages)).pixels.samples, numbers);
  EXPECT_THAT(
      reading_of(tiff_file({4000, tiff_directory(one_pixel(std::vector<std::uint32_t>(17)))}))
          .refusal,
      HasSubstr("65536 planes"));
}

TEST(TiffReader, GivesTheTrueCauseForASoundFileThatItCannotUse) {
  const std::vector<std::pair<Tags, std::string>> files{
      {{{tag::photometric, {5}}}, "CMYK"},
      {{{tag::photometric, {8}}}, "Lab"},
      {{{tag::photometric, {10}}}, "Lab"},
      {{{tag::photometric, {32845}}}, "LogLuv"},
      {{{tag::photometric, {32803}}}, "raw mosaic"},
      {{{tag::photometric, {777}}}, "unknown model, number 777"},
      {{{tag::compression, {34712}}}, "JPEG 2000"},
      {{{tag::sample_format, {2, 2, 2}}}, "16-bit signed integers"},
      {{{tag::sample_format, {3, 3, 3}}}, "16-bit floats"},
      {{{tag::bits, {5, 6, 5}}}, "cannot decode this kind"},
      {{{tag::depth, {2}}}, "volume"}};
  for (const auto& [tags, cause] : files) {
    EXPECT_THAT(reading_of(tiff_file({tiff_directory(one_pixel({1, 2, 3}, 16), tags)})).refusal,
                AllOf(HasSubstr(cause), Not(HasSubstr("damaged"))));
  }
  EXPECT_THAT(
      reading_of(tiff_file({tiff_directory(one_pixel({1})), tiff_directory(one_pixel({1}, 16))}))
          .refusal,
      HasSubstr("page 1 is 1x1x1 with 8 bits, and page 2 is 1x1x1 with 16 bits"));
}

TEST(TiffReader, RefusesAStripThatIsTooShort) {
  for (const std::uint64_t compression : {1, 8}) {
    TiffDirectory page = tiff_directory({4, 4, 1, 8, std::vector<std::uint32_t>(16)},
                                        {{tag::compression, {compression}}});
    page.tags[tag::height] = page.tags[tag::rows_per_strip] = {8};
    EXPECT_THAT(reading_of(tiff_file({page})).refusal, HasSubstr("cut off"));
  }
}

TEST(TiffReader, RefusesADeflatedStripWhoseChecksumIsWrong) {
  TiffDirectory page = tiff_directory(one_pixel({1}), {{tag::compression, {8}}});
  page.blocks = {deflated(std::string(99, 1))};
  EXPECT_THAT(reading_of(tiff_file({page})).pixels.samples, ElementsAre(1));
  page.blocks[0].back() ^= 1;
  EXPECT_THAT(reading_of(tiff_file({page})).refusal, HasSubstr("checksum"));
}

TEST(TiffReader, FollowsAChainOfChildrenAndRefusesALoop) {
  const TiffDirectory overview = tiff_directory(one_pixel({9}), {{tag::subfile_type, {1}}});
  const std::string chain =
      tiff_file({tiff_directory(one_pixel({7}), {{tag::children, {0}}}), overview, overview});
  EXPECT_EQ(reading_of(chain).notes, "2 reduced images left out");
  EXPECT_THAT(reading_of(chain.substr(0, chain.size() - 9)).refusal, HasSubstr("cut off"));
  std::string loop = tiff_file({overview});
  EXPECT_THAT(reading_of(loop.replace(loop.size() - 4, 4, loop.substr(4, 4))).refusal,
              HasSubstr("loop"));
}

TEST(TiffReader, ReadsSlicesInSeparatePlanesButNotBesideOtherPages) {
  Tags tags = described_as(R"({"shape": [2, 2, 1, 1], "truncated": true})");
  tags.insert({{tag::planar, {2}}, {tag::extra_samples, {0}}});
  TiffDirectory stack = tiff_directory(one_pixel({1, 2}), tags);
  stack.blocks[1] += "\3\4";
  EXPECT_THAT(reading_of(tiff_file({stack})).pixels.samples, ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(reading_of(tiff_file({tiff_directory(one_pixel({1, 2})), stack})).refusal,
              HasSubstr("beside other pages"));
}

TEST(PnmReader, TellsACommentAfterTheHeaderFromSamples) {
  for (const char* file :
       {"P5 2 1 255\n# note\nab\n", "P5 2 1 255 \nab", "P5 2 1 255\n# note\nabP5 1 1 255 c"})
    EXPECT_THAT(reading_of(file).pixels.samples, ElementsAre('a', 'b')) << file;
  EXPECT_THAT(reading_of("P5 2 1 255\n#\n\n").pixels.samples, ElementsAre('#', '\n'));
  EXPECT_THAT(reading_of("P5 2 1 255\n# note\na").refusal, HasSubstr("cut off"));
}

TEST(PngReader, SaysWhatItLeavesOut) {
  const std::string frame = png_chunk("fcTL", std::string(26, 0));
  const std::string later = frame + png_chunk("fdAT", "data");
  EXPECT_EQ(reading_of(png_file(one_pixel({5}), 0, false,
                                png_chunk("acTL", number_bytes(3, 4) + number_bytes(0, 4)) + frame,
                                later + later))
                .notes,
            "2 later frames left out");
  EXPECT_EQ(
      reading_of(png_file(one_pixel({5}), 0, false, png_chunk("tRNS", number_bytes(5, 2)))).notes,
      "alpha dropped");
}

TEST(PngReader, RefusesAnIndexPastThePaletteAndAClaimOfTooManyPixels) {
  EXPECT_THAT(reading_of(png_file(one_pixel({2}), 3, false, png_chunk("PLTE", "abcdef"))).refusal,
              HasSubstr("holds the index 2, but its palette ends at 1"));
  std::string file = png_file(one_pixel({2}), 0);
  file.replace(8, 25,
               png_chunk("IHDR", number_bytes(60000, 4) + number_bytes(60000, 4) +
                                     number_bytes(8, 1) + number_bytes(0, 4)));
  EXPECT_THAT(reading_of(file).refusal, HasSubstr("too short to hold 60000x60000 pixels"));
}

TEST(PnmReader, RefusesSamplesThatItsHeaderDoesNotAllow) {
  for (const char* file :
       {"P2 2 1 255 1 300\n", "P5 1 1 96 a", "P5 1 1 1000 ab", "P2 2 1 255 1 -5\n",
        "P2 2 1 255 1 2.5\n", "P2 1 1 70000 1\n", "Pf 1 1 0 abcd"}) {
    EXPECT_NE(reading_of(file).refusal, "") << file;
  }
}

TEST(PnmReader, SaysWhatFollowsThePicture) {
  EXPECT_EQ(reading_of("P5 1 1 255 aP5 1 1 255 b\nP2 2 1 9 1 2\n").notes,
            "2 later images left out");
  EXPECT_EQ(reading_of("P5 1 1 255 abc").notes, "2 trailing bytes left out");
  EXPECT_EQ(reading_of("P5 1 1 255 a\n").notes, "");
  EXPECT_THAT(reading_of("P5 1 1 255 aP5 2 2 255 b").refusal, HasSubstr("cut off"));
  EXPECT_THAT(reading_of("P5\r\n2 1\r\n255\r\n\r\na").refusal, HasSubstr("written as text"));
}

TEST(PnmReader, HoldsToTheLimitOnASide) {
  const auto read = [](std::size_t width) {
    return codecs().read(
        ScratchFile(fmt::format("P5 {} 1 255 {}", width, std::string(width, 'a'))).path(), 1 << 30);
  };
  EXPECT_EQ(read(10'000'001).image.shape().width, 10'000'001);
  EXPECT_THAT(reading_of("P5 16777217 1 255 ").refusal, HasSubstr("a side must be"));
}

/// Returns a grey JPEG of 8x128 pixels of 192, whose scan holds only the first `blocks` of its 16.
std::string flat_jpeg(int blocks, const std::string& metadata = "", bool progressive = false) {
  const auto segment = [](std::uint32_t marker, const std::vector<std::uint32_t>& data) {
    return packed_row({255, marker}, 8) + number_bytes(data.size() + 2, 2) + packed_row(data, 8);
  };
  std::vector<std::uint32_t> steps(65, 64);
  steps[0] = 0;
  // The first block's mean is 8 steps above the middle. A zero bit says "no change" or "no detail".
  std::vector<std::uint32_t> bits{1, 0, 1, 0, 0, 0};
  bits.resize(6 + (progressive ? blocks - 1 : 2 * blocks - 1), 0);
  bits.resize((bits.size() + 7) / 8 * 8, 1);
  return "\xff\xd8" + metadata + segment(0xdb, steps) +
         segment(progressive ? 0xc2 : 0xc0, {8, 0, 128, 0, 8, 1, 1, 17, 0}) +
         segment(0xc4, {0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4}) +
         segment(0xc4, {16, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}) +
         segment(0xda, {1, 1, 0, 0, progressive ? 0U : 63U, 0}) + packed_row(bits, 1) + "\xff\xd9";
}

TEST(JpegReader, RefusesAFileWhoseScansEndEarly) {
  const std::string whole = flat_jpeg(16);
  EXPECT_EQ(reading_of(whole).pixels.samples, std::vector<std::uint32_t>(1024, 192));
  EXPECT_THAT(reading_of(flat_jpeg(5)).refusal,
              HasSubstr("cut off: its data ends before the picture does"));
  EXPECT_THAT(reading_of(flat_jpeg(16, "", true)).refusal,
              HasSubstr("cut off: its last scans are missing"));
  for (std::size_t kept = 2; kept < whole.size(); ++kept)
    EXPECT_THAT(reading_of(whole.substr(0, kept)).refusal, HasSubstr("cut off")) << kept;
}

TEST(JpegReader, SaysWhatItLeavesOut) {
  EXPECT_EQ(reading_of(flat_jpeg(16) + flat_jpeg(16)).notes, "later images left out");
  EXPECT_EQ(reading_of(flat_jpeg(16) + std::string(9, 0)).notes, "");
  EXPECT_EQ(reading_of(flat_jpeg(16) + "video").notes, "5 trailing bytes left out");
  EXPECT_THAT(reading_of(flat_jpeg(16) + flat_jpeg(16).substr(0, 99)).refusal,
              HasSubstr("cut off"));
  EXPECT_EQ(reading_of(flat_jpeg(16, "abc")).notes, "3 stray bytes left out");
}

TEST(JpegReader, TellsPaddingFromDataThatItDidNotDecode) {
  const auto ending_in = [](char filler) {
    std::string file = flat_jpeg(16);
    return reading_of(file.insert(file.size() - 2, 40, filler));
  };
  EXPECT_THAT(ending_in(0).notes, HasSubstr("stray bytes left out"));
  EXPECT_THAT(ending_in('a').refusal, HasSubstr("damaged"));
}

TEST(ImageReaders, RefuseWhatWouldNotFitInMemory) {
  const Raster raster{40, 40, 1, 8, std::vector<std::uint32_t>(1600)};
  for (const std::string& file : {tiff_file({tiff_directory(raster)}), png_file(raster, 0),
                                  flat_jpeg(16), "P5 40 40 9 " + std::string(1600, 0)})
    EXPECT_THAT(reading_of(file, 2000).refusal, HasSubstr("decoding it needs"));
}

}  // namespace
}  // namespace pixbench::testing
