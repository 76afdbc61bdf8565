// The codec module, on libvips.

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>
#include <vector>

#include <fmt/format.h>
#include <vips/vips8>

#include <pixbench/error.h>

#include "datasets/codecs.h"
#include "datasets/limits.h"

namespace pixbench {
namespace {

using vips::VImage;

/// libvips's own words for the last failure.
std::string take_error() {
  std::string text = vips_error_buffer();
  vips_error_clear();
  return text.substr(0, text.find('\n'));
}

vips::VSource open_source(const std::string& path) {
  std::error_code error;
  const auto status = std::filesystem::status(path, error);
  if (!std::filesystem::exists(status)) throw InputError(error.message());
  if (!std::filesystem::is_regular_file(status)) throw InputError("it is not a regular file");
  if (std::filesystem::file_size(path) == 0) throw InputError("the file is empty");
  // Unlike a file name, a source has no syntax for options, so brackets stay part of the name.
  return vips::VSource::new_from_file(path.c_str());
}

bool starts_with(const vips::VSource& source, std::string_view magic) {
  const unsigned char* bytes = vips_source_sniff(source.get_source(), magic.size());
  return bytes != nullptr && std::memcmp(bytes, magic.data(), magic.size()) == 0;
}

/// libvips takes the missing numbers of a PNM in text form for zeros.
void require_all_numbers(const std::string& path, const VImage& image) {
  constexpr std::int64_t header_words = 4;
  std::int64_t missing =
      header_words + std::int64_t{image.width()} * image.height() * image.bands();
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line.substr(0, line.find('#')));
    missing -= std::distance(std::istream_iterator<std::string>(words), {});
  }
  if (missing > 0) throw InputError(fmt::format("it is cut off: {} values are missing", missing));
}

std::vector<VImage> load_pages(const std::string& path) {
  const vips::VSource source = open_source(path);
  const char* found = vips_foreign_find_load_source(source.get_source());
  const std::string loader = found == nullptr ? "" : found;
  const auto is = [&](const char* format) { return loader.find(format) != std::string::npos; };
  if (!is("Png") && !is("Jpeg") && !is("Tiff") && !is("Ppm")) {
    vips_error_clear();
    // A TIFF is recognised by its directory, which is usually at its end.
    const bool begins_as_tiff = starts_with(source, "II*") || starts_with(source, {"MM\0*", 4});
    throw InputError(begins_as_tiff ? "it is cut off or damaged (a TIFF without its directory)"
                                    : "it is not a PNG, JPEG, TIFF or PNM file");
  }
  if (starts_with(source, "P1") || starts_with(source, "P4"))
    throw InputError("it is a one-bit PBM; save it as PGM or PNG");
  const bool is_text = starts_with(source, "P2") || starts_with(source, "P3");
  const auto strict = [] { return VImage::option()->set("fail_on", VIPS_FAIL_ON_ERROR); };
  std::vector<VImage> pages{VImage::new_from_source(source, "", strict())};
  if (is_text) require_all_numbers(path, pages.front());
  const int count = is("Tiff") ? vips_image_get_n_pages(pages.front().get_image()) : 1;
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

Codecs::Decoded decode(const std::string& path) {
  std::vector<VImage> pages = load_pages(path);
  for (VImage& page : pages) page = page.autorot();
  const VImage& first = pages.front();
  const int channels = colour_channels(first);
  const Shape shape{type_of(first), first.width(), first.height(), channels * std::ssize(pages)};
  require_within_limits(shape);

  Codecs::Decoded decoded{Image(shape), shape.type == PixelType::u8 ? 255 : 65535, channels == 3};
  if (first.get_typeof("ppm-max-value") != 0) {
    decoded.full_scale = static_cast<int>(first.get_double("ppm-max-value"));
    if (decoded.full_scale < 1 && shape.type != PixelType::f32)
      throw InputError("its header gives no maximum value above 0");
  }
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
        T* out = decoded.image.view().row<T>(0, plane);
        for (std::int64_t i = 0; i < shape.width * shape.height; ++i) {
          out[i] = interleaved[i * bands + channel];
        }
      }
    });
  }
  return decoded;
}

VipsBandFormat format_of(PixelType type) {
  constexpr std::array formats{VIPS_FORMAT_UCHAR, VIPS_FORMAT_USHORT, VIPS_FORMAT_SHORT,
                               VIPS_FORMAT_UINT,  VIPS_FORMAT_FLOAT,  VIPS_FORMAT_COMPLEX};
  return formats.at(static_cast<std::size_t>(type));
}

/// RGB for three planes; otherwise the planes one under another, which savers cut into pages.
VImage to_vips(const ConstView& pixels) {
  const bool rgb = pixels.planes == 3 && pixels.type != PixelType::c64;
  std::vector<std::byte> bytes(pixels.shape().bytes());
  const std::int64_t size = pixel_bytes(pixels.type);
  for (std::int64_t plane = 0; plane < pixels.planes; ++plane) {
    for (std::int64_t y = 0; y < pixels.height; ++y) {
      for (std::int64_t x = 0; x < pixels.width; ++x) {
        const std::int64_t index = rgb ? (y * pixels.width + x) * 3 + plane
                                       : (plane * pixels.height + y) * pixels.width + x;
        std::memcpy(&bytes[index * size], pixels.raw_row(y, plane) + x * size, size);
      }
    }
  }
  const VImage image(
      vips_image_new_from_memory_copy(bytes.data(), bytes.size(), static_cast<int>(pixels.width),
                                      static_cast<int>(pixels.height * (rgb ? 1 : pixels.planes)),
                                      rgb ? 3 : 1, format_of(pixels.type)));
  if (image.get_image() == nullptr) throw vips::VError();
  const bool wide = pixels.type == PixelType::u16;
  const VipsInterpretation colour = wide ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB;
  const VipsInterpretation grey = wide ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_B_W;
  return image.copy(VImage::option()->set("interpretation", rgb ? colour : grey));
}

template <class Action>
auto naming_failures(const std::string& what, Action action) {
  try {
    return action();
  } catch (const vips::VError&) {
    throw InputError(fmt::format("{}: {}", what, take_error()));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", what, error.what()));
  }
}

class VipsCodecs final : public Codecs {
 public:
  VipsCodecs() {
    // Its warnings concern metadata that pixbench does not use.
    g_log_set_handler(
        "VIPS", G_LOG_LEVEL_WARNING, [](const gchar*, GLogLevelFlags, const gchar*, gpointer) {},
        nullptr);
    if (VIPS_INIT("pixbench") != 0) throw InputError("libvips did not start: " + take_error());
    vips_cache_set_max(0);
  }

  [[nodiscard]] Decoded read(const std::string& path) const override {
    return naming_failures("cannot read the image " + path, [&] {
      try {
        return decode(path);
      } catch (const vips::VError&) {
        const std::string cause = take_error();
        if (cause.find("Permission denied") != std::string::npos) throw InputError(cause);
        throw InputError("it is cut off or damaged (" + cause + ")");
      }
    });
  }

  void write_tiff(const std::string& path, const ConstView& pixels) const override {
    naming_failures("cannot write " + path, [&] {
      constexpr std::int64_t classic_tiff_bytes = 4'000'000'000;
      to_vips(pixels).tiffsave(path.c_str(),
                               VImage::option()
                                   ->set("page_height", static_cast<int>(pixels.height))
                                   ->set("bigtiff", pixels.shape().bytes() > classic_tiff_bytes));
    });
  }

  void write_png(const std::string& path, const ConstView& pixels) const override {
    naming_failures("cannot write " + path, [&] { to_vips(pixels).pngsave(path.c_str()); });
  }
};

}  // namespace
}  // namespace pixbench

extern "C" const pixbench::Codecs* pixbench_codecs() {
  static const pixbench::VipsCodecs instance;
  return &instance;
}
