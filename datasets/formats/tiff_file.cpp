#include "datasets/formats/tiff_file.h"

#include <algorithm>
#include <array>
#include <cstdio>

#include "datasets/formats/causes.h"

namespace pixbench {
namespace {

[[gnu::format(printf, 1, 0)]] std::string tiff_message(const char* format, va_list values) {
  std::array<char, 256> text{};
  std::vsnprintf(text.data(), text.size(), format, values);
  return text.data();
}

bool mentions_any(std::string_view text, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(phrases, [&](auto phrase) { return text.find(phrase) != text.npos; });
}

}  // namespace

TiffFile::TiffFile(const std::string& path, const char* mode) {
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
      TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_error, this);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_warning, this);
  handle_.reset(TIFFOpenExt(path.c_str(), mode, options.get()));
}

void TiffFile::require_directory(bool was_read) {
  if (!was_read) throw failure();
  if (!unreadable_tag_.empty()) throw damaged(unreadable_tag_);
  // The other complaints about a directory that was read concern metadata.
  last_error_.clear();
  first_warning_.clear();
}

void TiffFile::require_decoded(bool was_decoded) const {
  if (!was_decoded || !last_error_.empty() || !first_warning_.empty()) throw failure();
}

int TiffFile::keep_error(TIFF*, void* file, const char*, const char* format, va_list values) {
  static_cast<TiffFile*>(file)->last_error_ = tiff_message(format, values);
  return 1;
}

int TiffFile::keep_warning(TIFF*, void* file, const char*, const char* format, va_list values) {
  auto& self = *static_cast<TiffFile*>(file);
  const std::string text = tiff_message(format, values);
  if (text.starts_with("IO error")) self.unreadable_tag_ = text;
  // These describe old or unusual ways to encode, after which every pixel is still right.
  const bool is_harmless = mentions_any(
      text, {"Old-style LZW", "old-style JPEG", "exceeds expected dimensions", "progressive mode",
             "extraneous bytes", "ubsampling", "Invalid SOS parameters"});
  if (!is_harmless && self.first_warning_.empty()) self.first_warning_ = text;
  return 1;
}

InputError TiffFile::failure() const {
  const std::string& text = last_error_.empty() ? first_warning_ : last_error_;
  if (mentions_any(text, {"supported", "not handle", "not implemented", "not configured"}))
    return InputError(fmt::format("libtiff cannot decode this kind of TIFF ({})", text));
  if (mentions_any(text, {"No space for", "ut of memory"}))
    return InputError("there is not enough memory");
  return damaged(text.empty() ? "libtiff gives no cause" : text);
}

}  // namespace pixbench
