#pragma once

#include <cstdarg>
#include <cstdint>
#include <memory>
#include <string>

#include <tiffio.h>

#include <pixbench/error.h>

namespace pixbench {

/// An open TIFF. libtiff often carries on after a problem, so this keeps what it reported.
class TiffFile {
 public:
  /// `mode` is that of `TIFFOpen`. The handle is null if the file could not be opened.
  TiffFile(const std::string& path, const char* mode);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;
  ~TiffFile() = default;

  [[nodiscard]] TIFF* handle() const { return handle_.get(); }

  /// Returns a tag of the current directory. `T` must be the type that libtiff uses for it.
  template <class T>
  [[nodiscard]] T field(std::uint32_t tag, T otherwise) const {
    TIFFGetField(handle(), tag, &otherwise);
    return otherwise;
  }

  /// Throws if reading a directory has failed, or if the values of a tag were past the file's end.
  void require_directory(bool was_read);

  /// Throws if decoding has failed, or if libtiff has complained since the directory was read.
  void require_decoded(bool was_decoded) const;

 private:
  static int keep_error(TIFF*, void* file, const char* module, const char* format, va_list values);
  static int keep_warning(TIFF*, void* file, const char* module, const char* format,
                          va_list values);
  [[nodiscard]] InputError failure() const;

  std::string last_error_;
  std::string first_warning_;
  std::string unreadable_tag_;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> handle_{nullptr, TIFFClose};
};

}  // namespace pixbench
