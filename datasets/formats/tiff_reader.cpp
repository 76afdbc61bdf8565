// Decodes the pages of a TIFF through libtiff, and stacks them as planes.

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>

#include <zlib.h>

#include "datasets/formats/causes.h"
#include "datasets/formats/formats.h"
#include "datasets/formats/tiff_contents.h"
#include "datasets/formats/tiff_page.h"
#include "datasets/formats/tiff_ycbcr.h"
#include "datasets/limits.h"
#include "harness/base/lists.h"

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

/// libtiff stops inflating when a block is full, and so may never reach the checksum.
void require_deflate_checksum(const TiffFile& tiff, std::uint32_t index) {
  const auto scheme = tiff.compression();
  if ((scheme != COMPRESSION_ADOBE_DEFLATE && scheme != COMPRESSION_DEFLATE) ||
      tiff.field<std::uint16_t>(TIFFTAG_FILLORDER, 0) == FILLORDER_LSB2MSB)
    return;
  z_stream stream{};
  if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
  stream.next_in = reinterpret_cast<Bytef*>(
      const_cast<char*>(&tiff.bytes()[TIFFGetStrileOffset(tiff.handle(), index)]));
  stream.avail_in = TIFFGetStrileByteCount(tiff.handle(), index);
  std::array<Bytef, 1 << 16> discarded;
  int status = Z_OK;
  while (status == Z_OK) {
    stream.next_out = discarded.data();
    stream.avail_out = discarded.size();
    status = inflate(&stream, Z_NO_FLUSH);
  }
  inflateEnd(&stream);
  if (status != Z_STREAM_END) throw damaged("a strip or tile fails its Deflate checksum");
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
        tiff.require_decoded(decode(tiff.handle(), index, block.view().data, bytes) > 0);
        require_deflate_checksum(tiff, index++);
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
  if (page.is_ycbcr && !is_planar && tiff.compression() == COMPRESSION_JPEG) {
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
Image read_slice(const TiffFile& tiff, const TiffPage& page, std::int64_t slice) {
  if (page.is_ycbcr) throw unknown_colours("YCbCr, in slices without directories");
  Image stored(page.format.stored_shape(page.width, page.height));
  const int bits = page.format.bits;
  const TiffBlocks blocks(tiff);
  const std::int64_t rows = page.height * (blocks.is_planar ? page.format.channels() : 1);
  // Separate planes lie end to end, in the file as in `stored`, and so can be read as one tall
  // plane.
  const View out = View::dense(stored.view().data, {stored.shape().type, page.width, rows,
                                                    blocks.is_planar ? 1 : page.format.channels()});
  std::string row(blocks.row_bytes, 0);
  const std::uint64_t start = TIFFGetStrileOffset(tiff.handle(), 0) + slice * rows * row.size();
  for (std::int64_t y = 0; y < rows; ++y) {
    tiff.bytes().copy(row.data(), row.size(), start + y * row.size());
    if (TIFFIsByteSwapped(tiff.handle()) != 0 && bits % 16 == 0) {
      for (auto sample = row.begin(); sample != row.end(); sample += bits / 8)
        std::reverse(sample, sample + bits / 8);
    }
    unpack_row(row.data(), bits, out, y);
  }
  return stored;
}

/// Returns the final shape of each page. Throws before anything is decoded if the pages differ.
Shape common_page_shape(const EncodedFile& file, const TiffContents& contents) {
  Shape shape;
  std::string first;
  for (std::size_t number = 0; number < contents.pages.size(); ++number) {
    const TiffPage page = understood_page(TiffFile(file.bytes, contents.pages[number]));
    require_room_to_decode(page.format.stored_shape(page.width, page.height), file.room_bytes);
    shape = page.format.final_shape(page.width, page.height);
    const std::string own = fmt::format("{}x{}x{} with {} bits", shape.width, shape.height,
                                        shape.planes, page.format.final_bits());
    if (number == 0) first = own;
    if (own != first)
      throw InputError(
          fmt::format("its pages differ in size or type: page 1 is {}, and page {} is {}", first,
                      number + 1, own));
  }
  return shape;
}

}  // namespace

Codecs::Decoded read_tiff(const EncodedFile& file) {
  const TiffContents contents = survey_tiff(file.bytes);
  const bool is_contiguous = contents.contiguous_slices > 1;
  const std::int64_t count =
      is_contiguous ? contents.contiguous_slices : std::ssize(contents.pages);
  const Shape page_shape = common_page_shape(file, contents);
  Shape shape = page_shape;
  shape.planes *= count;
  require_room_to_decode(shape, file.room_bytes);

  Codecs::Decoded stack;
  std::optional<TiffFile> tiff;
  for (std::int64_t number = 0; number < count; ++number) {
    if (!is_contiguous || number == 0) tiff.emplace(file.bytes, contents.pages[number]);
    const TiffPage page = understood_page(*tiff);
    Codecs::Decoded decoded = interpret_samples(
        is_contiguous ? read_slice(*tiff, page, number) : decode_page(*tiff, page, file.room_bytes),
        page.format);
    if (page.is_ycbcr) add_new(stack.steps, {"YCbCr to RGB"});
    add_new(stack.steps, decoded.steps);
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
  if (count > 1)
    stack.steps.push_back(
        fmt::format("{} {} as planes", count, is_contiguous ? "slices" : "pages"));
  add_new(stack.steps, contents.omissions);
  return stack;
}

}  // namespace pixbench
