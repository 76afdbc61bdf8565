#include "datasets/vips_reader.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <vector>

#include <fmt/format.h>
#include <vips/vips8>

#include <pixbench/error.h>

#include "datasets/limits.h"
#include "datasets/tiff_samples.h"

namespace pixbench {
namespace {

using vips::VImage;

vips::VSource open_source(const std::string& path) {
  std::error_code error;
  const auto status = std::filesystem::status(path, error);
  if (!std::filesystem::exists(status)) throw InputError(error.message());
  if (!std::filesystem::is_regular_file(status)) throw InputError("it is not a regular file");
  if (std::filesystem::file_size(path) == 0) throw InputError("the file is empty");
  // libvips parses brackets in a file name as options. Opening a source avoids that.
  return vips::VSource::new_from_file(path.c_str());
}

bool starts_with(const vips::VSource& source, std::string_view magic) {
  const unsigned char* bytes = vips_source_sniff(source.get_source(), magic.size());
  return bytes != nullptr && std::memcmp(bytes, magic.data(), magic.size()) == 0;
}

/// Returns a text PNM with each number on its own line, because newer versions of libvips read
/// zeros for samples that share a line with the header. They do so for missing samples too, so this
/// also rejects a truncated file.
std::string one_number_per_line(const std::string& path, const VImage& image) {
  constexpr std::int64_t header_words = 4;
  std::int64_t missing =
      header_words + std::int64_t{image.width()} * image.height() * image.bands();
  std::string text;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line.substr(0, line.find('#')));
    for (std::string word; words >> word; --missing) text += word + '\n';
  }
  if (missing > 0) throw InputError(fmt::format("it is cut off: {} values are missing", missing));
  return text;
}

enum class Format { png, jpeg, tiff, pnm };

Format format_in(const vips::VSource& source) {
  if (starts_with(source, "P1") || starts_with(source, "P4"))
    throw InputError("it is a one-bit PBM; save it as PGM or PNG");
  const char* found = vips_foreign_find_load_source(source.get_source());
  const std::string loader = found == nullptr ? "" : found;
  for (const auto& [name, format] : {std::pair("Png", Format::png),
                                     {"Jpeg", Format::jpeg},
                                     {"Tiff", Format::tiff},
                                     {"Ppm", Format::pnm}}) {
    if (loader.find(name) != std::string::npos) return format;
  }
  vips_error_clear();
  // A TIFF is recognised by its directory, which is usually at its end.
  const bool begins_as_tiff = starts_with(source, "II*") || starts_with(source, {"MM\0*", 4});
  throw InputError(begins_as_tiff ? "it is cut off or damaged (a TIFF without its directory)"
                                  : "it is not a PNG, JPEG, TIFF, PNM or PFM file");
}

/// Describes how libvips silently expands a palette, or samples of fewer than 8 bits.
std::vector<std::string> widening_steps(bool is_palette, int bits) {
  if (is_palette) return {"palette looked up"};
  if (bits < 1 || bits >= 8) return {};
  return {fmt::format("{}-bit to u8 as n x {}", bits, 255 / ((1 << bits) - 1))};
}

std::vector<std::string> png_steps(const vips::VSource& source) {
  constexpr std::size_t depth_at = 24;
  constexpr int palette_type = 3;
  const unsigned char* header = vips_source_sniff(source.get_source(), depth_at + 2);
  if (header == nullptr) throw InputError("it is cut off");
  return widening_steps(header[depth_at + 1] == palette_type, header[depth_at]);
}

std::vector<std::string> tiff_steps(const TiffSamples& samples) {
  if (samples.is_float && samples.bits != 32)
    throw InputError(
        fmt::format("its samples are {}-bit floats; save it with 32-bit ones", samples.bits));
  std::vector<std::string> steps = widening_steps(samples.is_palette, samples.bits);
  if (samples.white_is_zero) steps.emplace_back("inverted, as its 0 is white");
  return steps;
}

std::vector<VImage> load_pages(const vips::VSource& source, Format format) {
  const bool is_bottom_up = starts_with(source, "Pf") || starts_with(source, "PF");
  const auto strict = [] { return VImage::option()->set("fail_on", VIPS_FAIL_ON_ERROR); };
  std::vector<VImage> pages{VImage::new_from_source(source, "", strict())};
  if (is_bottom_up) pages.front() = pages.front().flipver();
  const int count = format == Format::tiff ? vips_image_get_n_pages(pages.front().get_image()) : 1;
  for (int page = 1; page < count; ++page) {
    pages.push_back(VImage::new_from_source(source, "", strict()->set("page", page)));
  }
  return pages;
}

PixelType type_of(const VImage& page) {
  if (page.format() == VIPS_FORMAT_UCHAR) return PixelType::u8;
  if (page.format() == VIPS_FORMAT_USHORT) return PixelType::u16;
  if (page.format() == VIPS_FORMAT_FLOAT) return PixelType::f32;
  throw InputError(fmt::format("its samples are of type {}; only u8, u16 and f32 can be read",
                               vips_enum_nick(VIPS_TYPE_BAND_FORMAT, page.format())));
}

int colour_channels(const VImage& page) {
  const VipsInterpretation space = page.interpretation();
  if (space == VIPS_INTERPRETATION_CMYK || page.coding() != VIPS_CODING_NONE ||
      space == VIPS_INTERPRETATION_LAB || space == VIPS_INTERPRETATION_LABS) {
    throw InputError("its colours are CMYK or Lab; save it as RGB or grey");
  }
  return page.bands() - (page.bands() == 2 || page.bands() == 4 ? 1 : 0);
}

void copy_to_planes(const std::vector<VImage>& pages, int channels, Image& image) {
  const VImage& first = pages.front();
  const Shape& shape = image.shape();
  std::int64_t plane = 0;
  for (const VImage& page : pages) {
    if (page.width() != first.width() || page.height() != first.height() ||
        page.format() != first.format() || page.bands() != first.bands()) {
      throw InputError("its pages differ in size or type");
    }
    const VImage pixels = page.copy_memory();
    const std::int64_t bands = page.bands();
    with_sample_type(shape.type, [&]<class T>(T) {
      const auto* interleaved = static_cast<const T*>(pixels.data());
      for (int channel = 0; channel < channels; ++channel, ++plane) {
        T* out = image.view().row<T>(0, plane);
        for (std::int64_t i = 0; i < shape.width * shape.height; ++i) {
          out[i] = interleaved[i * bands + channel];
        }
      }
    });
  }
}

}  // namespace

Codecs::Decoded decode_image(const std::string& path, std::int64_t room_bytes) {
  const vips::VSource source = open_source(path);
  const Format format = format_in(source);
  const bool is_text = starts_with(source, "P2") || starts_with(source, "P3");
  std::vector<std::string> steps;
  if (format == Format::png) steps = png_steps(source);
  if (format == Format::tiff) {
    const TiffSamples samples = tiff_samples(path);
    if (samples.is_packed()) return read_packed_tiff(path, room_bytes);
    steps = tiff_steps(samples);
  }

  // The pages may read from this text, so it must outlive them.
  std::string text;
  std::vector<VImage> pages = load_pages(source, format);
  if (vips_image_get_orientation(pages.front().get_image()) != 1)
    steps.emplace_back("turned upright");
  for (VImage& page : pages) page = page.autorot();
  const VImage& first = pages.front();
  const int channels = colour_channels(first);
  if (channels < first.bands()) steps.emplace_back("alpha dropped");
  if (pages.size() > 1) steps.push_back(fmt::format("{} pages as planes", pages.size()));
  const Shape shape{type_of(first), first.width(), first.height(), channels * std::ssize(pages)};
  require_room_to_decode(shape, room_bytes);
  if (is_text) {
    text = one_number_per_line(path, first);
    pages.front() =
        load_pages(vips::VSource::new_from_memory(text.data(), text.size()), format).front();
  }

  Codecs::Decoded decoded{Image(shape), shape.type == PixelType::u8 ? 255 : 65535, channels == 3,
                          steps};
  if (first.get_typeof("ppm-max-value") != 0 && shape.type != PixelType::f32) {
    decoded.full_scale = static_cast<int>(first.get_double("ppm-max-value"));
    if (decoded.full_scale < 1) throw InputError("its header gives no maximum value above 0");
  }
  copy_to_planes(pages, channels, decoded.image);
  return decoded;
}

}  // namespace pixbench
