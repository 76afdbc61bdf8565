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

/// A user's image, which has been read once and found whole.
struct ImageFile {
  std::string path;
  Shape shape;
  /// Reads it again unless it was the last one used, since a folder of them may not fit in memory.
  std::function<std::shared_ptr<const Image>()> pixels;
  /// The value of white, for integer pixels.
  int full_scale = 0;
  bool rgb = false;
  /// What reading did to the samples that the file holds.
  std::vector<std::string> decoding;
  /// The least that an algorithm must be defined for, to take these pixels.
  Domain content = Domain::finite;
  /// The greatest finite magnitude, for float pixels.
  double largest = 0;
  std::uint64_t hash = 0;
};

/// `bits` says how many bits are in use if it is a 16-bit file. Throws `InputError`, as for a file
/// whose decoding would take more than `room_bytes`.
ImageFile load_image_file(const std::string& path, std::optional<int> bits = std::nullopt,
                          std::int64_t room_bytes = std::numeric_limits<std::int64_t>::max());

struct FolderContent {
  /// Those with an image's extension, in the order of their names.
  std::vector<std::string> images;
  /// Hidden files do not count.
  std::int64_t other_entries = 0;
};

/// Throws `InputError` if it has no image.
FolderContent list_image_folder(const std::string& folder);

}  // namespace pixbench
