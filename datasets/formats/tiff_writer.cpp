// Writes uncompressed TIFF files through libtiff.

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>
#include <vector>

#include <tiffio.h>

#include <pixbench/error.h>

#include "datasets/formats/formats.h"

namespace pixbench {
namespace {

/// Few programs read f16, and f32 holds each of its values.
PixelType written_type(PixelType type) { return type == PixelType::f16 ? PixelType::f32 : type; }

int tiff_sample_kind(PixelType type) {
  if (type == PixelType::c64) return SAMPLEFORMAT_COMPLEXIEEEFP;
  if (is_floating(type)) return SAMPLEFORMAT_IEEEFP;
  const bool is_signed = type == PixelType::s8 || type == PixelType::s16 || type == PixelType::s32;
  return is_signed ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
}

void require_written(bool succeeded) {
  if (!succeeded) throw InputError(std::strerror(errno));
}

/// The planes of `page` become its channels.
void write_page(TIFF* tiff, const ConstView& page) {
  const PixelType type = written_type(page.type);
  const std::int64_t size = pixel_bytes(type);
  std::vector<std::byte> row(page.width * page.planes * size);
  constexpr std::int64_t strip_bytes = 1 << 20;
  for (const auto& [tag, value] : std::initializer_list<std::pair<std::uint32_t, std::int64_t>>{
           {TIFFTAG_IMAGEWIDTH, page.width},
           {TIFFTAG_IMAGELENGTH, page.height},
           {TIFFTAG_BITSPERSAMPLE, 8 * size},
           {TIFFTAG_SAMPLESPERPIXEL, page.planes},
           {TIFFTAG_SAMPLEFORMAT, tiff_sample_kind(type)},
           {TIFFTAG_PHOTOMETRIC, page.planes == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK},
           {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
           {TIFFTAG_ROWSPERSTRIP,
            std::clamp<std::int64_t>(strip_bytes / std::ssize(row), 1, page.height)}}) {
    TIFFSetField(tiff, tag, static_cast<std::uint32_t>(value));
  }
  for (std::int64_t y = 0; y < page.height; ++y) {
    for (std::int64_t plane = 0; plane < page.planes; ++plane) {
      const std::byte* samples = page.raw_row(y, plane);
      for (std::int64_t x = 0; x < page.width; ++x) {
        std::byte* out = &row[(x * page.planes + plane) * size];
        if (page.type == PixelType::f16) {
          const float wide = page.at<Float16>(x, y, plane);
          std::memcpy(out, &wide, sizeof wide);
        } else {
          std::memcpy(out, samples + x * size, size);
        }
      }
    }
    require_written(TIFFWriteScanline(tiff, row.data(), y, 0) == 1);
  }
  require_written(TIFFWriteDirectory(tiff) == 1);
}

}  // namespace

void write_tiff_file(const std::string& path, const ConstView& pixels) {
  // This leaves room below 4 GiB for the directories of the most pages that an image can have.
  constexpr std::int64_t classic_tiff_bytes = 4'000'000'000;
  const bool is_big = pixels.shape().as(written_type(pixels.type)).bytes() > classic_tiff_bytes;
  // The cause of a failure is taken from `errno`, so libtiff need not print its own.
  TIFFSetErrorHandler(nullptr);
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff(
      TIFFOpen(path.c_str(), is_big ? "w8" : "w"), TIFFClose);
  require_written(tiff != nullptr);
  ConstView page = pixels;
  page.planes = pixels.planes == 3 && pixels.type != PixelType::c64 ? 3 : 1;
  for (std::int64_t plane = 0; plane < pixels.planes; plane += page.planes) {
    page.data = pixels.raw_row(0, plane);
    write_page(tiff.get(), page);
  }
}

}  // namespace pixbench
