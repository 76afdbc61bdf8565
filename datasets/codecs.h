#pragma once

#include <string>
#include <vector>

#include "datasets/image.h"

namespace pixbench {

/// Reads and writes image files. A failure throws an `InputError` that names the file and the
/// cause.
class Codecs {
 public:
  struct Decoded {
    /// The pixels are u8, u16 or f32, upright, without alpha. Channels or pages become planes.
    Image image;
    /// The value of white in an integer file. In a PNM it may be less than the type's maximum.
    int full_scale = 0;
    bool rgb = false;
    /// Describes each change that decoding made to the file's samples.
    std::vector<std::string> steps{};
  };

  virtual ~Codecs() = default;

  /// Reads a PNG, JPEG, TIFF, PNM or PFM file, recognised by its content. Throws if decoding would
  /// need more memory than `room_bytes`.
  [[nodiscard]] virtual Decoded read(const std::string& path, std::int64_t room_bytes) const = 0;

  /// Writes losslessly. Three planes are written as RGB, and any other number as pages.
  virtual void write_tiff(const std::string& path, const ConstView& pixels) const = 0;

  /// `pixels` must be one or three planes of u8.
  virtual void write_png(const std::string& path, const ConstView& pixels) const = 0;
};

/// Loads the codec module on first use, because it pulls in libraries that workers and most
/// commands never need. Throws `InputError` if the module is not installed.
const Codecs& codecs();

}  // namespace pixbench
