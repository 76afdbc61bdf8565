// Decodes the pages of a TIFF through libtiff, and stacks them as planes.

#include <algorithm>
#include <cstring>
#include <optional>

#include "datasets/formats/causes.h"
#include "datasets/formats/formats.h"
#include "datasets/formats/tiff_contents.h"
#include "datasets/formats/tiff_page.h"
#include "datasets/formats/tiff_ycbcr.h"
#include "datasets/limits.h"

namespace pixbench {
namespace {

void require_every_block(const TiffFile& tiff) {
  const TiffBlocks blocks(tiff);
  for (std::int64_t index = 0; index < blocks.count; ++index) {
    if (TIFFGetStrileOffset(tiff.handle(), index) == 0)
      throw InputError(
          "it is sparse, with strips or tiles that are not stored; save it with all of them");
  }
}

/// Decodes each strip or tile, and calls `unpack` with it and the part of `out` that it covers.
template <class Unpack>
void decode_blocks(const TiffFile& tiff, const View& out, std::int64_t room_bytes, Unpack unpack) {
  const TiffBlocks blocks(tiff);
  const std::int64_t channels = blocks.is_planar ? 1 : out.planes;
  require_room_to_decode({out.type, blocks.width, blocks.height, channels}, room_bytes);
  const std::int64_t bytes =
      blocks.is_tiled ? TIFFTileSize(tiff.handle()) : TIFFStripSize(tiff.handle());
  Image block({PixelType::u8, bytes, 1});
  const auto decode = blocks.is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
  std::uint32_t index = 0;
  for (std::int64_t plane = 0; plane < out.planes; plane += channels) {
    for (std::int64_t top = 0; top < out.height; top += blocks.height) {
      for (std::int64_t left = 0; left < out.width; left += blocks.width) {
        tiff.require_decoded(decode(tiff.handle(), index++, block.view().data, bytes) > 0);
        View part = out;
        part.data = out.raw_row(top, plane) + left * pixel_bytes(out.type);
        part.width = std::min(blocks.width, out.width - left);
        part.height = std::min(blocks.height, out.height - top);
        part.planes = channels;
        unpack(block.view().row<std::uint8_t>(0), blocks, part);
      }
    }
  }
}

Image decode_page(const TiffFile& tiff, const TiffPage& page, std::int64_t room_bytes) {
  require_every_block(tiff);
  const bool is_planar = TiffBlocks(tiff).is_planar;
  std::optional<TiffYCbCr> ycbcr;
  if (page.is_ycbcr && !is_planar &&
      tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION, 0) == COMPRESSION_JPEG) {
    TIFFSetField(tiff.handle(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  } else if (page.is_ycbcr) {
    ycbcr.emplace(tiff);
  }
  const bool is_subsampled = ycbcr && ycbcr->is_subsampled();
  if (is_subsampled && is_planar) throw unknown_colours("subsampled YCbCr in separate planes");

  Image stored(page.format.stored_shape(page.width, page.height));
  decode_blocks(tiff, stored.view(), room_bytes,
                [&](const std::uint8_t* block, const TiffBlocks& blocks, const View& part) {
                  if (is_subsampled) return ycbcr->unpack(block, blocks.width, part);
                  for (std::int64_t y = 0; y < part.height; ++y)
                    unpack_row(block + y * blocks.row_bytes, page.format.bits, part, y);
                });
  if (ycbcr) ycbcr->convert_to_rgb(stored.view());
  return stored;
}

/// Reads a slice that has no directory of its own, and so is unknown to libtiff.
Image read_slice(const TiffFile& tiff, const TiffPage& page, std::string_view bytes,
                 std::int64_t slice) {
  Image stored(page.format.stored_shape(page.width, page.height));
  const int bits = page.format.bits;
  std::string row(TiffBlocks(tiff).row_bytes, 0);
  const std::uint64_t start =
      TIFFGetStrileOffset(tiff.handle(), 0) + slice * page.height * row.size();
  for (std::int64_t y = 0; y < page.height; ++y) {
    bytes.copy(row.data(), row.size(), start + y * row.size());
    if (TIFFIsByteSwapped(tiff.handle()) != 0 && bits % 16 == 0) {
      for (auto sample = row.begin(); sample != row.end(); sample += bits / 8)
        std::reverse(sample, sample + bits / 8);
    }
    unpack_row(row.data(), bits, stored.view(), y);
  }
  return stored;
}

std::string describe_page(const Shape& shape, int bits) {
  return fmt::format("{}x{}x{} with {} bits", shape.width, shape.height, shape.planes, bits);
}

}  // namespace

Codecs::Decoded read_tiff(const EncodedFile& file) {
  // The letter c keeps each strip as the file stores it, and m reads the file without mapping it.
  TiffFile tiff(file.path, "rcm");
  tiff.require_directory(tiff.handle() != nullptr);
  const TiffContents contents = survey_tiff(tiff, file.bytes);
  const bool is_contiguous = contents.contiguous_slices > 1;
  const std::int64_t count =
      is_contiguous ? contents.contiguous_slices : std::ssize(contents.pages);

  const TiffPage first = understood_page(tiff);
  if (is_contiguous && first.is_ycbcr)
    throw unknown_colours("YCbCr, in slices without directories");
  const Shape page_shape = first.format.final_shape(first.width, first.height);
  Shape shape = page_shape;
  shape.planes *= count;
  require_room_to_decode(shape, file.room_bytes);

  Codecs::Decoded stack;
  const auto note = [&](const std::string& step) {
    if (std::ranges::find(stack.steps, step) == stack.steps.end()) stack.steps.push_back(step);
  };
  for (std::int64_t number = 0; number < count; ++number) {
    if (!is_contiguous) open_directory(tiff, contents.pages[number]);
    const TiffPage page = understood_page(tiff);
    const Shape own_shape = page.format.final_shape(page.width, page.height);
    const auto differs = [&] {
      return InputError(
          fmt::format("its pages differ in size or type: page 1 is {}, and page {} is {}",
                      describe_page(page_shape, first.format.bits), number + 1,
                      describe_page(own_shape, page.format.bits)));
    };
    if (own_shape != page_shape) throw differs();
    require_room_to_decode(page.format.stored_shape(page.width, page.height), file.room_bytes);
    Codecs::Decoded decoded =
        interpret_samples(is_contiguous ? read_slice(tiff, page, file.bytes, number)
                                        : decode_page(tiff, page, file.room_bytes),
                          page.format);
    if (number > 0 && decoded.full_scale != stack.full_scale) throw differs();

    if (page.is_ycbcr) note("YCbCr to RGB");
    std::ranges::for_each(decoded.steps, note);
    stack.full_scale = decoded.full_scale;
    stack.rgb = decoded.rgb;
    if (count == 1) {
      stack.image = std::move(decoded.image);
      break;
    }
    if (number == 0) stack.image = Image(shape);
    std::memcpy(stack.image.view().raw_row(0, number * page_shape.planes),
                decoded.image.view().data, page_shape.bytes());
  }
  if (count > 1) note(fmt::format("{} {} as planes", count, is_contiguous ? "slices" : "pages"));
  std::ranges::for_each(contents.omissions, note);
  return stack;
}

}  // namespace pixbench
