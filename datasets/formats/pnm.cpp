// PGM, PPM and PFM, which are a header of three numbers and then plain samples. No library reads
// them here: libnetpbm has no PFM and is partly under the GPL, and libvips clamps bad samples.

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include <boost/endian/conversion.hpp>

#include "datasets/formats/causes.h"
#include "datasets/formats/formats.h"
#include "datasets/limits.h"

namespace pixbench {
namespace {

constexpr std::string_view pnm_blanks = " \t\r\n\v\f";

struct PnmHeader {
  Shape shape;
  bool is_text = false;
  int white = 1;
  /// A PFM is little-endian if its scale is negative.
  double scale = 1;
};

/// Removes the first line if it is blank or a printable comment, and returns whether it was.
bool skip_spare_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  const auto is_printable = [](unsigned char c) { return c >= ' ' || c == '\t' || c == '\r'; };
  const bool is_spare = line.starts_with('#') ? std::ranges::all_of(line, is_printable)
                                              : line.find_first_not_of(pnm_blanks) == line.npos;
  if (!is_spare || line.size() == text.size()) return false;
  text.remove_prefix(line.size() + 1);
  return true;
}

class PnmReader {
 public:
  explicit PnmReader(const EncodedFile& file) : file_(file), unread_(file.bytes) {}

  Codecs::Decoded read() {
    const PnmHeader header = take_header();
    require_room_to_decode(header.shape, file_.room_bytes);
    Codecs::Decoded decoded{Image(header.shape), header.white, header.shape.planes == 3};
    with_sample_type(header.shape.type,
                     [&]<class T>(T) { take_pixels<T>(header, decoded.image.view()); });
    if (std::abs(header.scale) != 1)
      decoded.steps.push_back(fmt::format("its scale of {} not applied", std::abs(header.scale)));

    if (const std::int64_t later = skip_later_images(); later > 0)
      decoded.steps.push_back(left_out(later, "later image"));
    if (unread_.empty()) return decoded;
    if (has_windows_line_ends_ && !header.is_text)
      throw InputError("it has Windows line ends and too many bytes, as if it was written as text");
    decoded.steps.push_back(left_out(std::ssize(unread_), "trailing byte"));
    return decoded;
  }

 private:
  void skip_to(std::size_t position) { unread_.remove_prefix(std::min(position, unread_.size())); }

  void skip_blanks_and_comments() {
    skip_to(unread_.find_first_not_of(pnm_blanks));
    while (unread_.starts_with('#')) {
      skip_to(unread_.find_first_of("\r\n"));
      skip_to(unread_.find_first_not_of(pnm_blanks));
    }
  }

  template <class T>
  T take_number(std::string_view what) {
    skip_blanks_and_comments();
    if (unread_.empty()) throw cut_off(fmt::format("{} is missing", what));
    const std::string_view word = unread_.substr(0, unread_.find_first_of(" \t\r\n\v\f#"));
    T number{};
    const auto [end, error] = std::from_chars(word.begin() + (word[0] == '+'), word.end(), number);
    if (error != std::errc() || end != word.end())
      throw InputError(fmt::format("{} is not a number that the format allows, at byte {}", what,
                                   word.data() - file_.bytes.data()));
    skip_to(word.size());
    return number;
  }

  /// The format puts one blank before binary samples. Programs also put a Windows line end or
  /// comments there, which only the file's length can tell from samples.
  void skip_to_binary_samples(std::string_view header, std::size_t bytes) {
    if (unread_.starts_with('#')) skip_to(unread_.find_first_of("\r\n"));
    const bool is_windows = unread_.starts_with("\r\n") &&
                            (header.find("\r\n") != header.npos || unread_.size() != bytes + 1);
    has_windows_line_ends_ |= is_windows;
    skip_to(is_windows ? 2 : 1);
    const auto ends_well = [&](std::string_view rest) {
      const std::size_t next = rest.find_first_not_of(pnm_blanks, bytes);
      return rest.size() >= bytes && (next == rest.npos || rest[next] == 'P');
    };
    if (unread_.size() <= bytes) return;
    std::string_view rest = unread_;
    while (rest.size() > bytes && skip_spare_line(rest)) {
    }
    // A file that is too short after its comments was cut off.
    if (rest.size() == bytes ||
        (!ends_well(unread_) && (ends_well(rest) || unread_.starts_with('#'))))
      unread_ = rest;
  }

  PnmHeader take_header() {
    const std::string_view start = unread_;
    const char kind = unread_[1];
    skip_to(2);
    PnmHeader header{.is_text = kind == '2' || kind == '3'};
    Shape& shape = header.shape;
    shape.width = take_number<std::uint32_t>("its width");
    shape.height = take_number<std::uint32_t>("its height");
    shape.planes = kind == '3' || kind == '6' || kind == 'F' ? 3 : 1;
    require_within_limits(shape);
    if (kind == 'f' || kind == 'F') {
      shape.type = PixelType::f32;
      header.scale = take_number<double>("its scale");
      if (!std::isnormal(header.scale)) throw InputError("its scale gives no byte order");
    } else {
      header.white = take_number<std::uint16_t>("its maximum value");
      if (header.white == 0) throw InputError("its header gives no maximum value above 0");
      shape.type = header.white > 255 ? PixelType::u16 : PixelType::u8;
    }
    if (!header.is_text)
      skip_to_binary_samples(start.substr(0, start.size() - unread_.size()), shape.bytes());
    if (std::ssize(unread_) < (header.is_text ? 2 * shape.pixels() : shape.bytes()))
      throw cut_off(fmt::format("it is too short to hold {}x{} pixels", shape.width, shape.height));
    return header;
  }

  template <class T>
  T take_sample(const PnmHeader& header) {
    using namespace boost::endian;
    const auto* bytes = reinterpret_cast<const unsigned char*>(unread_.data());
    if (!header.is_text) unread_.remove_prefix(sizeof(T));
    if constexpr (std::is_floating_point_v<T>) {
      return std::bit_cast<T>(header.scale < 0 ? load_little_u32(bytes) : load_big_u32(bytes));
    } else {
      const std::int64_t value = header.is_text ? take_number<std::uint32_t>("a sample")
                                                : endian_load<T, sizeof(T), order::big>(bytes);
      if (value > header.white)
        throw InputError(fmt::format("it holds the value {}, but its header allows at most {}",
                                     value, header.white));
      return static_cast<T>(value);
    }
  }

  template <class T>
  void take_pixels(const PnmHeader& header, const View& out) {
    for (std::int64_t row = 0; row < out.height; ++row) {
      // A PFM starts with its bottom row.
      const std::int64_t y = std::is_floating_point_v<T> ? out.height - 1 - row : row;
      for (std::int64_t x = 0; x < out.width; ++x) {
        for (std::int64_t plane = 0; plane < out.planes; ++plane)
          out.at<T>(x, y, plane) = take_sample<T>(header);
      }
    }
  }

  /// Returns their number. Throws if one is cut off.
  std::int64_t skip_later_images() {
    for (std::int64_t count = 0;; ++count) {
      skip_blanks_and_comments();
      if (unread_ == "P") throw cut_off("it ends in the header of a later image");
      if (unread_.size() < 2 || unread_[0] != 'P' ||
          std::string_view("2356fF").find(unread_[1]) == unread_.npos)
        return count;
      const PnmHeader header = take_header();
      if (!header.is_text) skip_to(header.shape.bytes());
      for (std::int64_t i = 0; header.is_text && i < header.shape.pixels(); ++i)
        take_number<std::uint32_t>("a sample");
    }
  }

  const EncodedFile& file_;
  std::string_view unread_;
  bool has_windows_line_ends_ = false;
};

}  // namespace

Codecs::Decoded read_pnm(const EncodedFile& file) { return PnmReader(file).read(); }

}  // namespace pixbench
