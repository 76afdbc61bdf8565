#include "datasets/tiff_samples.h"

#include <memory>
#include <vector>

#include <fmt/format.h>
#include <tiffio.h>

#include "datasets/limits.h"

namespace pixbench {
namespace {

using Tiff = std::unique_ptr<TIFF, decltype(&TIFFClose)>;

[[noreturn]] void refuse_as_damaged() { throw InputError("it is cut off or damaged"); }

Tiff open_quietly(const std::string& path) {
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
      TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
  const auto ignore = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), ignore, nullptr);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), ignore, nullptr);
  Tiff tiff(TIFFOpenExt(path.c_str(), "r", options.get()), TIFFClose);
  if (!tiff) refuse_as_damaged();
  return tiff;
}

template <class T>
T field(const Tiff& tiff, std::uint32_t tag, T otherwise) {
  TIFFGetField(tiff.get(), tag, &otherwise);
  return otherwise;
}

struct Page {
  std::uint32_t width, height;
  std::uint16_t bits, samples, photometric, planar, orientation, format;

  explicit Page(const Tiff& tiff)
      : width(field<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH, 0)),
        height(field<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH, 0)),
        bits(field<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE, 1)),
        samples(field<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL, 1)),
        photometric(field<std::uint16_t>(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK)),
        planar(field<std::uint16_t>(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG)),
        orientation(field<std::uint16_t>(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT)),
        format(field<std::uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT)) {}

  friend bool operator==(const Page&, const Page&) = default;
};

/// The most significant bit comes first, whatever the file's byte order.
std::uint16_t unpack(const std::vector<std::uint8_t>& row, std::int64_t index, int bits) {
  const std::int64_t start = index * bits;
  const std::uint8_t* bytes = &row[start / 8];
  const std::uint32_t window = bytes[0] << 16 | bytes[1] << 8 | bytes[2];
  return window >> (24 - bits - start % 8) & ((1U << bits) - 1);
}

}  // namespace

TiffSamples tiff_samples(const std::string& path) {
  const Page page(open_quietly(path));
  return {page.bits, page.format == SAMPLEFORMAT_IEEEFP, page.photometric == PHOTOMETRIC_PALETTE,
          page.photometric == PHOTOMETRIC_MINISWHITE};
}

Codecs::Decoded read_packed_tiff(const std::string& path, std::int64_t room_bytes) {
  const Tiff tiff = open_quietly(path);
  const Page page(tiff);
  const bool grey = page.samples == 1 && page.photometric == PHOTOMETRIC_MINISBLACK;
  const bool rgb = page.samples == 3 && page.photometric == PHOTOMETRIC_RGB &&
                   page.planar == PLANARCONFIG_CONTIG;
  if ((!grey && !rgb) || TIFFIsTiled(tiff.get()) != 0 || page.format != SAMPLEFORMAT_UINT ||
      page.orientation != ORIENTATION_TOPLEFT) {
    throw InputError(
        fmt::format("packed {}-bit samples can be read only as upright grey or RGB strips; save it "
                    "with 16 bits",
                    page.bits));
  }
  const std::int64_t pages = TIFFNumberOfDirectories(tiff.get());
  const Shape shape{PixelType::u16, page.width, page.height, page.samples * pages};
  require_room_to_decode(shape, room_bytes);

  Codecs::Decoded decoded{Image(shape), (1 << page.bits) - 1, rgb};
  decoded.steps.push_back(fmt::format("{}-bit samples unpacked", page.bits));
  if (pages > 1) decoded.steps.push_back(fmt::format("{} pages as planes", pages));
  std::vector<std::uint8_t> row(TIFFScanlineSize64(tiff.get()) + 2);
  for (std::int64_t number = 0; number < pages; ++number) {
    if (number > 0 && TIFFReadDirectory(tiff.get()) != 1) refuse_as_damaged();
    if (Page(tiff) != page) throw InputError("its pages differ in size or type");
    for (std::uint32_t y = 0; y < page.height; ++y) {
      if (TIFFReadScanline(tiff.get(), row.data(), y) != 1) refuse_as_damaged();
      for (std::int64_t i = 0; i < shape.width * page.samples; ++i) {
        decoded.image.view().at<std::uint16_t>(i / page.samples, y,
                                               number * page.samples + i % page.samples) =
            unpack(row, i, page.bits);
      }
    }
  }
  return decoded;
}

}  // namespace pixbench
