#include "datasets/formats/tiff_page.h"

#include <algorithm>
#include <map>
#include <set>

#include "datasets/formats/causes.h"

namespace pixbench {
namespace {

void require_known_compression(const TiffFile& tiff) {
  static const std::set<int> known{
      COMPRESSION_NONE, COMPRESSION_CCITTRLE, COMPRESSION_CCITTFAX3,     COMPRESSION_CCITTFAX4,
      COMPRESSION_LZW,  COMPRESSION_OJPEG,    COMPRESSION_JPEG,          COMPRESSION_PACKBITS,
      COMPRESSION_LZMA, COMPRESSION_DEFLATE,  COMPRESSION_ADOBE_DEFLATE, COMPRESSION_ZSTD,
      COMPRESSION_WEBP, COMPRESSION_LERC,     COMPRESSION_JBIG};
  static const std::map<int, std::string> others{{33003, "JPEG 2000"},
                                                 {33004, "JPEG 2000"},
                                                 {33005, "JPEG 2000"},
                                                 {COMPRESSION_JP2000, "JPEG 2000"},
                                                 {50002, "JPEG XL"},
                                                 {52546, "JPEG XL"},
                                                 {COMPRESSION_PIXARLOG, "PixarLog"}};
  const auto scheme = tiff.compression();
  if (known.contains(scheme) && TIFFIsCODECConfigured(scheme) != 0) return;
  throw InputError(
      fmt::format("its compression, {}, is not supported; save it with Deflate or LZW",
                  others.contains(scheme) ? others.at(scheme) : fmt::format("number {}", scheme)));
}

int sample_bits(const TiffFile& tiff) {
  const int bits = tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1);
  const int kind = tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
  if (kind == SAMPLEFORMAT_IEEEFP) {
    if (bits == 32) return bits;
    throw InputError(fmt::format("its samples are {}-bit floats; save it with 32-bit ones", bits));
  }
  const bool is_unsigned = kind == SAMPLEFORMAT_UINT || kind == SAMPLEFORMAT_VOID;
  if (is_unsigned && bits >= 1 && bits <= 16) return bits;
  const char* other = kind == SAMPLEFORMAT_INT ? "signed integers" : "complex numbers";
  throw InputError(fmt::format("its samples are {}-bit {}; only u8, u16 and f32 can be read", bits,
                               is_unsigned ? "integers" : other));
}

ColourModel colour_model(int photometric) {
  switch (photometric) {
    case PHOTOMETRIC_MINISBLACK:
      return ColourModel::grey;
    case PHOTOMETRIC_MINISWHITE:
      return ColourModel::grey_with_white_at_zero;
    case PHOTOMETRIC_RGB:
    case PHOTOMETRIC_YCBCR:
      return ColourModel::rgb;
    case PHOTOMETRIC_PALETTE:
      return ColourModel::palette;
    case PHOTOMETRIC_SEPARATED:
      throw unknown_colours("CMYK or other inks");
    case PHOTOMETRIC_CIELAB:
    case PHOTOMETRIC_ICCLAB:
    case PHOTOMETRIC_ITULAB:
      throw unknown_colours("Lab");
    case PHOTOMETRIC_LOGL:
    case PHOTOMETRIC_LOGLUV:
      throw unknown_colours("LogLuv");
    case PHOTOMETRIC_CFA:
      throw unknown_colours("a camera's raw mosaic");
    default:
      throw unknown_colours(fmt::format("of an unknown model, number {}", photometric));
  }
}

std::vector<ExtraChannel> extra_channels(const TiffFile& tiff, int channels, int colours) {
  std::uint16_t named = 0;
  const std::uint16_t* kinds = nullptr;
  TIFFGetField(tiff.handle(), TIFFTAG_EXTRASAMPLES, &named, &kinds);
  std::vector<ExtraChannel> extras(channels - colours, ExtraChannel::data);
  // The tag describes the last channels.
  for (int i = 0; i < named; ++i) {
    if (kinds[i] == EXTRASAMPLE_UNSPECIFIED) continue;
    const std::int64_t extra = std::ssize(extras) - named + i;
    if (extra < 0) throw InputError("it calls one of its colour channels alpha");
    extras[extra] =
        kinds[i] == EXTRASAMPLE_ASSOCALPHA ? ExtraChannel::associated_alpha : ExtraChannel::alpha;
  }
  return extras;
}

void read_palette(const TiffFile& tiff, SampleFormat& format) {
  std::array<const std::uint16_t*, 3> maps{};
  if (format.bits > 16 ||
      TIFFGetField(tiff.handle(), TIFFTAG_COLORMAP, &maps[0], &maps[1], &maps[2]) != 1)
    throw InputError("it has indices and no palette for them");
  const int entries = 1 << format.bits;
  // The entries should have 16 bits, but some programs write 8.
  const bool is_wide = std::ranges::any_of(
      maps, [&](const std::uint16_t* map) { return *std::max_element(map, map + entries) > 255; });
  const int shift = is_wide && format.bits <= 8 ? 8 : 0;
  format.palette.resize(entries);
  for (int i = 0; i < entries; ++i) {
    for (int channel = 0; channel < 3; ++channel)
      format.palette[i][channel] = maps[channel][i] >> shift;
  }
  format.palette_is_grey = std::ranges::all_of(format.palette, [](const auto& entry) {
    return entry[0] == entry[1] && entry[1] == entry[2];
  });
}

}  // namespace

TiffPage understood_page(const TiffFile& tiff) {
  const int channels = tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
  std::uint16_t photometric = PHOTOMETRIC_MINISBLACK;
  const bool names_model = TIFFGetField(tiff.handle(), TIFFTAG_PHOTOMETRIC, &photometric) == 1;
  TiffPage page{tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH, 0),
                tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH, 0),
                {.model = colour_model(photometric)},
                photometric == PHOTOMETRIC_YCBCR};
  SampleFormat& format = page.format;
  format.bits = sample_bits(tiff);
  require_known_compression(tiff);
  if (!names_model && (channels > 1 || format.bits == 1))
    throw InputError("it has no PhotometricInterpretation to say what its samples mean");
  if (channels < format.colour_channels())
    throw InputError("it has fewer channels than its colour model needs");
  if (page.is_ycbcr && (format.bits != 8 || channels != 3))
    throw unknown_colours("YCbCr that is not three channels of 8 bits");
  if (tiff.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH, 1) > 1)
    throw InputError("it holds a volume in one page; save its slices as pages");
  format.extras = extra_channels(tiff, channels, format.colour_channels());
  if (format.model == ColourModel::palette) read_palette(tiff, format);
  format.orientation = tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
  return page;
}

TiffBlocks::TiffBlocks(const TiffFile& tiff)
    : is_tiled(TIFFIsTiled(tiff.handle()) != 0),
      is_planar(tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE),
      width(tiff.field<std::uint32_t>(is_tiled ? TIFFTAG_TILEWIDTH : TIFFTAG_IMAGEWIDTH, 0)),
      height(is_tiled ? tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH, 0)
                      : std::min(tiff.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP, UINT32_MAX),
                                 tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH, 0))),
      row_bytes(is_tiled ? TIFFTileRowSize(tiff.handle()) : TIFFScanlineSize(tiff.handle())),
      count(is_tiled ? TIFFNumberOfTiles(tiff.handle()) : TIFFNumberOfStrips(tiff.handle())) {}

}  // namespace pixbench
