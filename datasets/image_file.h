#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <pixbench/suite.h>

#include "datasets/image.h"

namespace pixbench {

/// A user's image file, which has been decoded once without errors.
struct ImageFile {
  std::string path;
  Shape shape;
  /// Returns the pixels. Only the most recently used image is cached, because a folder of images
  /// may not fit in memory. Any other is read from disk again.
  std::function<std::shared_ptr<const Image>()> pixels;
  /// The value of white, for integer pixels.
  int full_scale = 0;
  bool rgb = false;
  /// Describes each change that decoding made to the file's samples.
  std::vector<std::string> decoding;
  /// The narrowest domain that an algorithm must support to accept these pixels.
  Domain content = Domain::finite;
  /// The greatest finite magnitude, for float pixels.
  double largest = 0;
  std::uint64_t hash = 0;
};

/// For a 16-bit file, `bits` says how many bits are in use. Throws `InputError` if the file cannot
/// be used, for example if decoding would need more than `room_bytes`.
ImageFile load_image_file(const std::string& path, std::optional<int> bits = std::nullopt,
                          std::int64_t room_bytes = std::numeric_limits<std::int64_t>::max());

struct FolderContent {
  /// The paths of the files that have an image extension, sorted by name.
  std::vector<std::string> images;
  /// The number of other entries, not counting hidden files.
  std::int64_t other_entries = 0;
};

/// Throws `InputError` if the folder has no image.
FolderContent list_image_folder(const std::string& folder);

}  // namespace pixbench
