#include "datasets/formats/orientation.h"

#include <memory>
#include <string>
#include <utility>

#include <libexif/exif-data.h>

namespace pixbench {

int exif_orientation(std::string_view exif) {
  const std::string block = std::string("Exif\0\0", 6).append(exif);
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(block.data()), block.size()),
      exif_data_unref);
  if (!data) throw std::bad_alloc();
  // The second directory describes the thumbnail, which may have an orientation of its own.
  const ExifEntry* entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  const int value = exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
  return value >= 1 && value <= 8 ? value : 1;
}

Shape upright_shape(Shape stored, int orientation) {
  if (orientation > 4) std::swap(stored.width, stored.height);
  return stored;
}

Image turned_upright(const ConstView& stored, int orientation) {
  const bool transposed = orientation > 4;
  const bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool from_bottom =
      orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  Image upright(upright_shape(stored.shape(), orientation));
  const View out = upright.view();
  with_sample_type(stored.type, [&]<class T>(T) {
    for (std::int64_t plane = 0; plane < out.planes; ++plane) {
      for (std::int64_t y = 0; y < out.height; ++y) {
        for (std::int64_t x = 0; x < out.width; ++x) {
          const std::int64_t column = transposed ? y : x;
          const std::int64_t row = transposed ? x : y;
          out.at<T>(x, y, plane) = stored.at<T>(from_right ? stored.width - 1 - column : column,
                                                from_bottom ? stored.height - 1 - row : row, plane);
        }
      }
    }
  });
  return upright;
}

}  // namespace pixbench
