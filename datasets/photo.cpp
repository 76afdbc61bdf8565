#include "datasets/photo.h"

#include <cstdlib>

#include <fmt/format.h>

#include "datasets/installation.h"
#include "datasets/levels.h"

namespace pixbench {
namespace {

constexpr const char* packaged_path = "/usr/share/libjxl-testdata/jxl/flower/flower.png";

// This hashes the pixels, not the file, because distributions recompress PNGs.
constexpr std::uint64_t pinned_hash = 0x6b707a9d181d296e;

ImageFile load_photograph() {
  const char* chosen = std::getenv("PIXBENCH_PHOTO");
  const std::filesystem::path bundled = installation_folder() / "share/pixbench/flower.png";
  std::string path = std::filesystem::exists(bundled) ? bundled.string() : packaged_path;
  if (chosen != nullptr) path = chosen;
  try {
    ImageFile file = load_image_file(path);
    if (file.hash != pinned_hash) {
      throw InputError(fmt::format("the pixels of {} hash to {:016x}, not {:016x}", path, file.hash,
                                   pinned_hash));
    }
    return file;
  } catch (const InputError& error) {
    throw InputError(fmt::format(
        "the dataset photo needs flower.png from the package libjxl-testdata, or a copy named by "
        "PIXBENCH_PHOTO: {}",
        error.what()));
  }
}

}  // namespace

const ImageFile& photograph() {
  static const ImageFile file = load_photograph();
  return file;
}

void fill_from_photo(std::uint64_t seed, const View& band, std::int64_t first_row) {
  Image row({PixelType::u8, band.width, 1, band.planes});
  for (std::int64_t y = 0; y < band.height; ++y) {
    fill_from_image(photograph(), row.view(), first_row + y);
    for (std::int64_t plane = 0; plane < band.planes; ++plane) {
      const std::uint64_t key = row_key(seed, first_row + y, plane);
      const auto* high = row.view().row<std::uint8_t>(0, plane);
      with_any_pixel_type(band.type, [&]<class T>(T) {
        for (std::int64_t x = 0; x < band.width; ++x) {
          const auto low = static_cast<Level>(random_at(key, x) & 65535);
          band.at<T>(x, y, plane) = pixel_from_level<T>(high[x] << 16 | low);
        }
      });
    }
  }
}

}  // namespace pixbench
