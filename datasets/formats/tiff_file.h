#pragma once

#include <cstdarg>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include <tiffio.h>

#include <pixbench/error.h>

namespace pixbench {

/// One directory of a TIFF that is in memory. libtiff takes time in step with the number of pages
/// to move to a directory, so it is shown a header that names this directory as the first. It often
/// carries on after a problem, so this keeps what it reported.
class TiffFile {
 public:
  /// A `directory` of 0 means the file's first. Throws if the directory is not whole.
  TiffFile(std::string_view bytes, std::uint64_t directory);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;
  ~TiffFile() = default;

  [[nodiscard]] TIFF* handle() const { return handle_.get(); }

  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  [[nodiscard]] std::uint64_t offset() const { return TIFFCurrentDirOffset(handle()); }
  /// The offset of the directory that follows this one, or 0.
  [[nodiscard]] std::uint64_t next_offset() const { return next_offset_; }

  /// Returns the value of a tag. `T` must be the type that libtiff uses for it.
  template <class T>
  [[nodiscard]] T field(std::uint32_t tag, T otherwise) const {
    TIFFGetField(handle(), tag, &otherwise);
    return otherwise;
  }

  [[nodiscard]] std::uint16_t compression() const {
    return field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
  }

  /// Throws if decoding has failed, or if libtiff has complained since the directory was read.
  void require_decoded(bool was_decoded) const;

 private:
  /// Reads a number in the file's byte order.
  [[nodiscard]] std::uint64_t number_at(std::uint64_t position, std::uint64_t size) const;
  static tmsize_t read_bytes(void* file, void* out, tmsize_t count);
  static toff_t seek(void* file, toff_t offset, int whence);
  static int keep_error(TIFF*, void* file, const char* module, const char* format, va_list values);
  static int keep_warning(TIFF*, void* file, const char* module, const char* format,
                          va_list values);
  [[nodiscard]] InputError failure() const;

  std::string_view bytes_;
  std::string header_;
  std::uint64_t position_ = 0;
  std::uint64_t next_offset_ = 0;
  std::string last_error_;
  std::string first_warning_;
  std::string unreadable_tag_;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> handle_{nullptr, TIFFClose};
};

}  // namespace pixbench
