#include "datasets/image_file.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>

#include "datasets/codecs.h"
#include "datasets/input_hash.h"

namespace pixbench {
namespace {

struct Latest {
  std::uint64_t hash = 0;
  std::shared_ptr<const Image> pixels;
  std::string path;
};

Latest& latest() {
  static Latest image;
  return image;
}

std::shared_ptr<const Image> pixels_again(const std::string& path, std::uint64_t hash) {
  if (latest().path == path && latest().hash == hash) return latest().pixels;
  latest() = {};
  auto pixels = std::make_shared<const Image>(
      codecs().read(path, std::numeric_limits<std::int64_t>::max()).image);
  if (hash_band(pixels->view()) != hash) throw InputError(path + " changed while it was in use");
  latest() = {hash, pixels, path};
  return pixels;
}

void inspect_values(const Image& image, ImageFile& file) {
  with_sample_type(file.shape.type, [&]<class T>(T) {
    for (const T value : std::span(image.view().row<T>(0), file.shape.pixels())) {
      if constexpr (std::is_integral_v<T>) {
        if (value > file.full_scale) {
          throw InputError(fmt::format("{} holds the value {}, but --bits allows at most {}",
                                       file.path, value, file.full_scale));
        }
      } else if (std::isfinite(value)) {
        file.largest = std::max<double>(file.largest, std::abs(value));
      } else {
        file.content =
            std::max(file.content, std::isnan(value) ? Domain::with_nans : Domain::with_infinities);
      }
    }
  });
}

}  // namespace

ImageFile load_image_file(const std::string& path, std::optional<int> bits,
                          std::int64_t room_bytes) {
  latest() = {};
  Codecs::Decoded decoded = codecs().read(path, room_bytes);
  const std::uint64_t hash = hash_band(decoded.image.view());
  ImageFile file{.path = path,
                 .shape = decoded.image.shape(),
                 .pixels = [path, hash] { return pixels_again(path, hash); },
                 .full_scale = decoded.full_scale,
                 .rgb = decoded.rgb,
                 .decoding = decoded.steps,
                 .hash = hash};
  if (file.shape.type != PixelType::u16) bits.reset();
  if (bits) file.full_scale = (1 << *bits) - 1;
  // Decoding has already held integers to the file's own maximum.
  if (bits || is_floating(file.shape.type)) inspect_values(decoded.image, file);
  latest() = {hash, std::make_shared<const Image>(std::move(decoded.image)), path};
  return file;
}

FolderContent list_image_folder(const std::string& folder) {
  static const std::set<std::string> extensions{".png", ".jpg", ".jpeg", ".tif", ".tiff",
                                                ".pnm", ".pgm", ".ppm",  ".pfm"};
  FolderContent content;
  std::error_code cause;
  for (const auto& entry : std::filesystem::directory_iterator(folder, cause)) {
    // Skip hidden files, such as the `._name.png` that macOS puts beside each file.
    if (entry.path().filename().string().starts_with('.')) continue;
    if (!entry.is_directory() &&
        extensions.contains(boost::to_lower_copy(entry.path().extension().string()))) {
      content.images.push_back(entry.path());
    } else {
      ++content.other_entries;
    }
  }
  if (cause)
    throw InputError(fmt::format("cannot read the folder {}: {}", folder, cause.message()));
  if (content.images.empty())
    throw InputError(fmt::format("the folder {} has no PNG, JPEG, TIFF, PNM or PFM file", folder));
  std::sort(content.images.begin(), content.images.end());
  return content;
}

}  // namespace pixbench
