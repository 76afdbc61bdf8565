#pragma once

// The readers and writers of each format. They throw an `InputError` that gives the cause and
// leaves the file's name to the caller.

#include <string>
#include <string_view>

#include "datasets/codecs.h"

namespace pixbench {

struct EncodedFile {
  std::string_view bytes;
  /// The memory that decoding may use.
  std::int64_t room_bytes = 0;
};

Codecs::Decoded read_jpeg(const EncodedFile& file);
Codecs::Decoded read_png(const EncodedFile& file);
/// Reads PGM, PPM and PFM.
Codecs::Decoded read_pnm(const EncodedFile& file);
Codecs::Decoded read_tiff(const EncodedFile& file);

void write_png_file(const std::string& path, const ConstView& pixels);
void write_tiff_file(const std::string& path, const ConstView& pixels);

}  // namespace pixbench
