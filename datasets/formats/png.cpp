// PNG, through libpng.

#include <bit>
#include <cstring>

#include <png.h>

#include "datasets/formats/causes.h"
#include "datasets/formats/formats.h"
#include "datasets/formats/orientation.h"
#include "datasets/formats/samples.h"
#include "datasets/limits.h"

namespace pixbench {
namespace {

/// Follows the chunks' lengths, so that a large file that is cut off is refused before it is
/// inflated.
void require_last_chunk(std::string_view bytes) {
  constexpr std::size_t signature_bytes = 8;
  constexpr std::size_t empty_chunk_bytes = 12;
  for (std::size_t at = signature_bytes; at + empty_chunk_bytes <= bytes.size();
       at += empty_chunk_bytes + png_get_uint_32(reinterpret_cast<png_const_bytep>(&bytes[at]))) {
    if (bytes.substr(at + 4, 4) == "IEND") return;
  }
  throw cut_off("it ends before its last chunk");
}

class PngReader {
 public:
  explicit PngReader(const EncodedFile& file) : file_(file), unread_(file.bytes) {
    if (info_ == nullptr) throw std::bad_alloc();
    png_set_read_fn(png_, this, take_bytes);
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_chunk_malloc_max(png_, std::max<std::size_t>(file.bytes.size(), 1 << 20));
    // This sends all metadata to `note_chunk`, so that libpng never inflates text or profiles.
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_set_read_user_chunk_fn(png_, this, note_chunk);
  }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  Codecs::Decoded read() {
    png_read_info(png_, info_);
    require_last_chunk(file_.bytes);
    read_format();
    const std::int64_t width = png_get_image_width(png_, info_);
    const std::int64_t height = png_get_image_height(png_, info_);
    require_within_limits(format_.stored_shape(width, height));
    constexpr std::int64_t greatest_deflate_ratio = 1032;
    if (width * height * format_.channels() * format_.bits / 8 >
        greatest_deflate_ratio * std::ssize(file_.bytes))
      throw cut_off(fmt::format("it is too short to hold {}x{} pixels", width, height));
    require_room_to_decode(format_.stored_shape(width, height), file_.room_bytes);
    require_room_to_decode(format_.final_shape(width, height), file_.room_bytes);

    Image stored = read_pixels(format_.stored_shape(width, height));
    // The orientation and further frames may follow the pixels.
    past_pixels_ = true;
    png_read_end(png_, info_);
    Codecs::Decoded decoded = interpret_samples(std::move(stored), format_);
    if (png_get_valid(png_, info_, PNG_INFO_tRNS) != 0) decoded.steps.emplace_back("alpha dropped");
    if (later_frames_ > 0) decoded.steps.push_back(left_out(later_frames_, "later frame"));
    note_trailing_bytes(unread_, decoded.steps);
    return decoded;
  }

 private:
  static void take_bytes(png_structp png, png_bytep out, std::size_t count) {
    std::string_view& unread = static_cast<PngReader*>(png_get_io_ptr(png))->unread_;
    if (count > unread.size()) throw cut_off("it ends before its last chunk");
    std::memcpy(out, unread.data(), count);
    unread.remove_prefix(count);
  }

  static int note_chunk(png_structp png, png_unknown_chunkp chunk) {
    auto& reader = *static_cast<PngReader*>(png_get_user_chunk_ptr(png));
    const std::string_view name(reinterpret_cast<const char*>(chunk->name), 4);
    if (name[0] >= 'A' && name[0] <= 'Z')
      throw InputError(fmt::format("its pixels depend on a {} chunk, which is not standard", name));
    if (name == "eXIf") {
      std::string_view exif(reinterpret_cast<const char*>(chunk->data), chunk->size);
      // Some programs keep the prefix that Exif has in a JPEG.
      if (exif.starts_with({"Exif\0\0", 6})) exif.remove_prefix(6);
      reader.format_.orientation = exif_orientation(exif);
    }
    if (name == "fcTL" && reader.past_pixels_) ++reader.later_frames_;
    return 1;
  }

  [[noreturn]] static void fail(png_structp /*png*/, png_const_charp message) {
    throw damaged(message);
  }

  /// libpng only warns when the checksum of the inflated pixels is wrong.
  static void warn(png_structp /*png*/, png_const_charp message) {
    if (std::string_view(message).ends_with("incorrect data check")) throw damaged(message);
  }

  void read_format() {
    const int colour_type = png_get_color_type(png_, info_);
    format_.bits = png_get_bit_depth(png_, info_);
    if ((colour_type & PNG_COLOR_MASK_COLOR) != 0) format_.model = ColourModel::rgb;
    if ((colour_type & PNG_COLOR_MASK_ALPHA) != 0) format_.extras = {ExtraChannel::alpha};
    if (colour_type != PNG_COLOR_TYPE_PALETTE) return;
    format_.model = ColourModel::palette;
    png_colorp entries = nullptr;
    int count = 0;
    png_get_PLTE(png_, info_, &entries, &count);
    for (int i = 0; i < count; ++i)
      format_.palette.push_back({entries[i].red, entries[i].green, entries[i].blue});
  }

  Image read_pixels(const Shape& shape) {
    if constexpr (std::endian::native == std::endian::little) png_set_swap(png_);
    const int passes = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    Image rows(
        {PixelType::u8, static_cast<std::int64_t>(png_get_rowbytes(png_, info_)), shape.height});
    for (int pass = 0; pass < passes; ++pass) {
      for (std::int64_t y = 0; y < shape.height; ++y)
        png_read_row(png_, rows.view().row<png_byte>(y), nullptr);
    }
    Image stored(shape);
    for (std::int64_t y = 0; y < shape.height; ++y)
      unpack_row(rows.view().raw_row(y), format_.bits, stored.view(), y);
    return stored;
  }

  const EncodedFile& file_;
  std::string_view unread_;
  png_structp png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, warn);
  png_infop info_ = png_create_info_struct(png_);
  SampleFormat format_;
  bool past_pixels_ = false;
  std::int64_t later_frames_ = 0;
};

}  // namespace

Codecs::Decoded read_png(const EncodedFile& file) { return PngReader(file).read(); }

void write_png_file(const std::string& path, const ConstView& pixels) {
  std::vector<std::uint8_t> interleaved;
  interleaved.reserve(pixels.shape().pixels());
  for (std::int64_t y = 0; y < pixels.height; ++y) {
    for (std::int64_t i = 0; i < pixels.width * pixels.planes; ++i)
      interleaved.push_back(pixels.at<std::uint8_t>(i / pixels.planes, y, i % pixels.planes));
  }
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = pixels.width;
  image.height = pixels.height;
  image.format = pixels.planes == 3 ? PNG_FORMAT_RGB : PNG_FORMAT_GRAY;
  if (png_image_write_to_file(&image, path.c_str(), 0, interleaved.data(), 0, nullptr) == 0)
    throw InputError(image.message);
}

}  // namespace pixbench
