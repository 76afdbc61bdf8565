#pragma once

#include <string>
#include <vector>

#include "datasets/image.h"

namespace pixbench {

/// Image files in and out. Failures are `InputError`s that name the file and the cause.
class Codecs {
 public:
  struct Decoded {
    /// u8, u16 or f32, upright, without alpha. Channels or pages are its planes.
    Image image;
    /// The value of white in an integer file, which PNM lets differ from the type's greatest.
    int full_scale = 0;
    bool rgb = false;
    /// What was done to the samples that the file holds.
    std::vector<std::string> steps{};
  };

  virtual ~Codecs() = default;

  /// PNG, JPEG, TIFF, PNM or PFM, told by content. It refuses to take more memory than
  /// `room_bytes`.
  [[nodiscard]] virtual Decoded read(const std::string& path, std::int64_t room_bytes) const = 0;

  /// Keeps every bit. Three planes are written as RGB, any other number as pages.
  virtual void write_tiff(const std::string& path, const ConstView& pixels) const = 0;

  /// For one or three planes of u8.
  virtual void write_png(const std::string& path, const ConstView& pixels) const = 0;
};

/// Loads the codec module on first use: it brings a hundred libraries that workers and most
/// commands never need. Throws `InputError` if it is not installed.
const Codecs& codecs();

}  // namespace pixbench
