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

TiffFile::TiffFile(std::string_view bytes, std::uint64_t directory)
    : bytes_(bytes), header_(bytes.substr(0, 16)) {
  const bool is_big_tiff = number_at(2, 2) == TIFF_VERSION_BIG;
  const std::uint64_t word = is_big_tiff ? 8 : 4;
  if (directory == 0) directory = number_at(word, word);
  for (std::uint64_t i = 0; i < word; ++i)
    header_[bytes.starts_with('I') ? word + i : 2 * word - 1 - i] =
        static_cast<char>(directory >> 8 * i);
  // libtiff would take a directory whose link is cut off for the last one.
  const std::uint64_t count_bytes = is_big_tiff ? 8 : 2;
  next_offset_ =
      number_at(directory + count_bytes + number_at(directory, count_bytes) * (4 + 2 * word), word);

  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
      TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_error, this);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_warning, this);
  const auto close = [](void*) { return 0; };
  const auto size = [](void* file) -> toff_t {
    return static_cast<TiffFile*>(file)->bytes_.size();
  };
  // The letter c keeps each strip as the file stores it. Nothing is written in this mode.
  handle_.reset(TIFFClientOpenExt("TIFF", "rc", this, read_bytes, read_bytes, seek, close, size,
                                  nullptr, nullptr, options.get()));
  if (!handle_) throw failure();
  if (!unreadable_tag_.empty()) throw damaged(unreadable_tag_);
  // The other complaints about a directory that was read concern metadata.
  last_error_.clear();
  first_warning_.clear();
}

std::uint64_t TiffFile::number_at(std::uint64_t position, std::uint64_t size) const {
  if (position > bytes_.size() || size > bytes_.size() - position)
    throw cut_off("it ends before its directories do");
  std::uint64_t number = 0;
  for (std::uint64_t i = 0; i < size; ++i)
    number = number << 8 | static_cast<std::uint8_t>(
                               bytes_[position + (bytes_.starts_with('I') ? size - 1 - i : i)]);
  return number;
}

tmsize_t TiffFile::read_bytes(void* file, void* out, tmsize_t count) {
  auto& self = *static_cast<TiffFile*>(file);
  if (self.position_ >= self.bytes_.size()) return 0;
  const std::size_t copied = self.bytes_.copy(static_cast<char*>(out), count, self.position_);
  if (self.position_ < self.header_.size())
    self.header_.copy(static_cast<char*>(out), copied, self.position_);
  self.position_ += copied;
  return static_cast<tmsize_t>(copied);
}

toff_t TiffFile::seek(void* file, toff_t offset, int whence) {
  auto& self = *static_cast<TiffFile*>(file);
  const toff_t origin = whence == SEEK_END ? self.bytes_.size() : self.position_;
  return self.position_ = whence == SEEK_SET ? offset : origin + offset;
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
  const bool is_harmless =
      mentions_any(text, {"Old-style LZW", "old-style JPEG", "exceeds expected dimensions",
                          "progressive mode", "ubsampling", "Invalid SOS parameters"});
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
