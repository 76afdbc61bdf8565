// JPEG, through libjpeg.

#include <algorithm>
#include <cstdio>
#include <optional>

#include <jpeglib.h>
// This header needs the one above it.
#include <jerror.h>

#include "datasets/formats/causes.h"
#include "datasets/formats/formats.h"
#include "datasets/formats/orientation.h"
#include "datasets/formats/samples.h"
#include "datasets/limits.h"

namespace pixbench {
namespace {

class JpegReader {
 public:
  explicit JpegReader(const EncodedFile& file) : file_(file) {
    jpeg_.err = jpeg_std_error(&errors_);
    errors_.error_exit = fail;
    errors_.emit_message = warn;
    jpeg_.client_data = this;
    jpeg_create_decompress(&jpeg_);
  }
  JpegReader(const JpegReader&) = delete;
  JpegReader& operator=(const JpegReader&) = delete;
  ~JpegReader() { jpeg_destroy_decompress(&jpeg_); }

  Codecs::Decoded read() {
    jpeg_mem_src(&jpeg_, reinterpret_cast<const unsigned char*>(file_.bytes.data()),
                 file_.bytes.size());
    for (const int marker : {exif_marker, index_marker}) jpeg_save_markers(&jpeg_, marker, 0xffff);
    jpeg_read_header(&jpeg_, TRUE);
    const SampleFormat format = read_format();
    const bool has_index = segment(index_marker, {"MPF\0", 4}).has_value();
    const Shape shape = format.stored_shape(jpeg_.image_width, jpeg_.image_height);
    require_room_to_decode(shape, file_.room_bytes);

    jpeg_start_decompress(&jpeg_);
    require_all_scans();
    Image stored(shape);
    std::vector<JSAMPLE> row(shape.width * shape.planes);
    for (std::int64_t y = 0; y < shape.height; ++y) {
      JSAMPROW rows = row.data();
      jpeg_read_scanlines(&jpeg_, &rows, 1);
      unpack_row(row.data(), format.bits, stored.view(), y);
    }
    jpeg_finish_decompress(&jpeg_);

    Codecs::Decoded decoded = interpret_samples(std::move(stored), format);
    if (stray_bytes_ > 0) decoded.steps.push_back(left_out(stray_bytes_, "stray byte"));
    note_rest(file_.bytes.substr(file_.bytes.size() - jpeg_.src->bytes_in_buffer), has_index,
              decoded.steps);
    return decoded;
  }

 private:
  static constexpr int exif_marker = JPEG_APP0 + 1;
  /// This segment lists the further images of a multi-picture file.
  static constexpr int index_marker = JPEG_APP0 + 2;

  [[noreturn]] static void fail(j_common_ptr jpeg) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    jpeg->err->format_message(jpeg, message.data());
    switch (jpeg->err->msg_code) {
      case JERR_OUT_OF_MEMORY:
        throw std::bad_alloc();
      case JWRN_JPEG_EOF:
      case JWRN_HIT_MARKER:
        throw cut_off("its data ends before the picture does");
      case JERR_BAD_PRECISION:
      case JERR_EMPTY_IMAGE:
      case JERR_FRACT_SAMPLE_NOTIMPL:
      case JERR_IMAGE_TOO_BIG:
      case JERR_NOT_COMPILED:
      case JERR_SOF_UNSUPPORTED:
      case JWRN_ADOBE_XFORM:
        throw InputError(
            fmt::format("libjpeg cannot decode this kind of JPEG ({})", message.data()));
      default:
        throw damaged(message.data());
    }
  }

  /// After most warnings libjpeg makes pixels up, so only those known to be harmless are let by.
  static void warn(j_common_ptr jpeg, int level) {
    const int code = jpeg->err->msg_code;
    if (level >= 0 || code == JWRN_JFIF_MAJOR || code == JWRN_NOT_SEQUENTIAL) return;
    if (code != JWRN_EXTRANEOUS_DATA) fail(jpeg);
    auto& reader = *static_cast<JpegReader*>(jpeg->client_data);
    const int count = jpeg->err->msg_parm.i[0];
    const std::string_view skipped(
        reinterpret_cast<const char*>(reader.jpeg_.src->next_input_byte) - count, count);
    // Cameras pad a scan with zeros or a few bytes. Anything longer is data that the decoder has
    // lost its place in.
    constexpr int longest_padding = 8;
    if (reader.jpeg_.input_scan_number > 0 && count > longest_padding &&
        skipped.find_first_not_of('\0') != skipped.npos)
      fail(jpeg);
    reader.stray_bytes_ += count;
  }

  /// `rest` is what follows the first image's end marker.
  static void note_rest(std::string_view rest, bool has_index, std::vector<std::string>& steps) {
    constexpr std::string_view start = "\xff\xd8\xff";
    const std::size_t next = has_index || rest.starts_with(start) ? rest.find(start) : rest.npos;
    if (next == rest.npos) {
      // Editors often drop the later images and keep the index, so this is no proof of a cut.
      if (has_index) steps.emplace_back("its index of further images ignored, as it holds none");
      return note_trailing_bytes(rest, steps);
    }
    if (rest.find("\xff\xd9", next) == rest.npos) throw cut_off("it ends inside a later image");
    steps.emplace_back("later images left out");
  }

  /// Returns what follows the prefix in the first segment that has it.
  [[nodiscard]] std::optional<std::string_view> segment(int marker, std::string_view prefix) const {
    for (jpeg_saved_marker_ptr saved = jpeg_.marker_list; saved != nullptr; saved = saved->next) {
      const std::string_view data(reinterpret_cast<const char*>(saved->data), saved->data_length);
      if (saved->marker == marker && data.starts_with(prefix)) return data.substr(prefix.size());
    }
    return std::nullopt;
  }

  [[nodiscard]] SampleFormat read_format() const {
    if (jpeg_.out_color_space == JCS_CMYK) throw unknown_colours("CMYK");
    if (jpeg_.out_color_space != JCS_RGB && jpeg_.out_color_space != JCS_GRAYSCALE)
      throw unknown_colours(fmt::format("{} unnamed channels", jpeg_.num_components));
    SampleFormat format{.model = jpeg_.out_color_space == JCS_RGB ? ColourModel::rgb
                                                                  : ColourModel::grey};
    if (const auto exif = segment(exif_marker, {"Exif\0\0", 6}))
      format.orientation = exif_orientation(*exif);
    return format;
  }

  /// libjpeg does not warn when a file has its end marker and lacks whole scans.
  void require_all_scans() const {
    for (int channel = 0; channel < jpeg_.num_components; ++channel) {
      const bool lacks_bits =
          jpeg_.coef_bits != nullptr &&
          std::ranges::any_of(jpeg_.coef_bits[channel], [](int lowest) { return lowest != 0; });
      if (lacks_bits || jpeg_.comp_info[channel].quant_table == nullptr)
        throw cut_off("its last scans are missing");
    }
  }

  const EncodedFile& file_;
  jpeg_error_mgr errors_{};
  jpeg_decompress_struct jpeg_{};
  std::int64_t stray_bytes_ = 0;
};

}  // namespace

Codecs::Decoded read_jpeg(const EncodedFile& file) { return JpegReader(file).read(); }

}  // namespace pixbench
