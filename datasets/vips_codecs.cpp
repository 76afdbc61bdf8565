// The codec module, implemented with libvips.

#include <algorithm>
#include <cstring>
#include <vector>

#include <fmt/format.h>
#include <vips/vips8>

#include <pixbench/error.h>

#include "datasets/codecs.h"
#include "datasets/vips_reader.h"

namespace pixbench {
namespace {

using vips::VImage;

/// Returns the first line of libvips's error message, and clears the error.
std::string take_error() {
  std::string text = vips_error_buffer();
  vips_error_clear();
  return text.substr(0, text.find('\n'));
}

VipsBandFormat format_of(PixelType type) {
  constexpr std::array formats{VIPS_FORMAT_UCHAR, VIPS_FORMAT_USHORT, VIPS_FORMAT_SHORT,
                               VIPS_FORMAT_UINT,  VIPS_FORMAT_FLOAT,  VIPS_FORMAT_COMPLEX,
                               VIPS_FORMAT_CHAR,  VIPS_FORMAT_INT,    VIPS_FORMAT_NOTSET,
                               VIPS_FORMAT_DOUBLE};
  return formats.at(static_cast<std::size_t>(type));
}

/// libvips has no f16.
Image widened_to_f32(const ConstView& pixels) {
  Image wide(pixels.shape().as(PixelType::f32));
  for (std::int64_t plane = 0; plane < pixels.planes; ++plane) {
    for (std::int64_t y = 0; y < pixels.height; ++y)
      std::copy_n(pixels.row<Float16>(y, plane), pixels.width, wide.view().row<float>(y, plane));
  }
  return wide;
}

/// Three planes become RGB. Otherwise the planes are stacked vertically, and libvips's savers split
/// them into pages.
VImage to_vips(const ConstView& pixels) {
  if (pixels.type == PixelType::f16) return to_vips(widened_to_f32(pixels).view());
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
    // Silence libvips's warnings, which concern metadata that pixbench does not use.
    g_log_set_handler(
        "VIPS", G_LOG_LEVEL_WARNING, [](const gchar*, GLogLevelFlags, const gchar*, gpointer) {},
        nullptr);
    if (VIPS_INIT("pixbench") != 0) throw InputError("libvips did not start: " + take_error());
    vips_cache_set_max(0);
  }

  [[nodiscard]] Decoded read(const std::string& path, std::int64_t room_bytes) const override {
    return naming_failures("cannot read the image " + path, [&] {
      try {
        return decode_image(path, room_bytes);
      } catch (const vips::VError&) {
        const std::string cause = take_error();
        if (cause.find("Permission denied") != std::string::npos ||
            cause.find("nsupported") != std::string::npos)
          throw InputError(cause);
        throw InputError("it is cut off or damaged" + (cause.empty() ? "" : " (" + cause + ")"));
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
