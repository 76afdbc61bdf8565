#pragma once

// Writes image files byte by byte from the formats' specifications, so that the tests of the
// readers share no code with them.

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <zlib.h>

namespace pixbench::testing {

/// Interleaved samples. A float is held as its bits.
struct Raster {
  std::int64_t width = 1;
  std::int64_t height = 1;
  std::int64_t channels = 1;
  std::int64_t bits = 8;
  std::vector<std::uint32_t> samples{0};

  /// Returns 0 outside the image, which pads tiles.
  [[nodiscard]] std::uint32_t at(std::int64_t x, std::int64_t y, std::int64_t channel) const {
    return x < width && y < height ? samples[(y * width + x) * channels + channel] : 0;
  }
};

inline std::string number_bytes(std::uint64_t value, std::int64_t count, bool big_endian = true) {
  std::string bytes;
  for (std::int64_t i = 0; i < count; ++i) bytes += static_cast<char>(value >> 8 * i);
  if (big_endian) std::reverse(bytes.begin(), bytes.end());
  return bytes;
}

inline std::string packed_row(const std::vector<std::uint32_t>& samples, std::int64_t bits,
                              bool big_endian = true) {
  std::string row;
  std::int64_t used = 0;
  for (const std::uint32_t sample : samples) {
    if (bits % 8 == 0) {
      row += number_bytes(sample, bits / 8, big_endian);
      continue;
    }
    for (std::int64_t bit = bits - 1; bit >= 0; --bit, ++used) {
      if (used % 8 == 0) row += '\0';
      row.back() |= static_cast<char>((sample >> bit & 1) << (7 - used % 8));
    }
  }
  return row;
}

inline std::string deflated(const std::string& bytes) {
  uLongf size = compressBound(bytes.size());
  std::string out(size, 0);
  compress(reinterpret_cast<Bytef*>(out.data()), &size,
           reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  return out.substr(0, size);
}

namespace tag {
enum : std::uint16_t {
  subfile_type = 254,
  width = 256,
  height = 257,
  bits = 258,
  compression = 259,
  photometric = 262,
  description = 270,
  strip_offsets = 273,
  orientation = 274,
  channels = 277,
  rows_per_strip = 278,
  strip_bytes = 279,
  planar = 284,
  palette = 320,
  tile_width = 322,
  tile_height = 323,
  tile_offsets = 324,
  tile_bytes = 325,
  children = 330,
  extra_samples = 338,
  sample_format = 339,
  subsampling = 530,
  depth = 32997,
  metamorph_slices = 33629
};
}  // namespace tag

using Tags = std::map<std::uint16_t, std::vector<std::uint64_t>>;

struct TiffDirectory {
  Tags tags;
  /// The strips or tiles, in order.
  std::vector<std::string> blocks;
};

/// Cuts the raster into blocks as `tags` say. By default it is one grey strip.
inline TiffDirectory tiff_directory(const Raster& raster, Tags tags = {}, bool big_endian = false) {
  const auto value = [&](std::uint16_t key, std::int64_t otherwise) -> std::int64_t {
    return tags.try_emplace(key, 1, otherwise).first->second.front();
  };
  const bool tiled = tags.contains(tag::tile_width);
  const std::int64_t width = tiled ? value(tag::tile_width, 0) : raster.width;
  const std::int64_t height = value(tiled ? tag::tile_height : tag::rows_per_strip, raster.height);
  const std::int64_t together = value(tag::planar, 1) == 2 ? 1 : raster.channels;
  value(tag::width, raster.width);
  value(tag::height, raster.height);
  value(tag::channels, raster.channels);
  value(tag::photometric, 1);
  tags.try_emplace(tag::bits, raster.channels, raster.bits);
  tags.try_emplace(tag::sample_format, raster.channels, raster.bits == 32 ? 3 : 1);
  std::vector<std::string> blocks;
  for (std::int64_t first = 0; first < raster.channels; first += together) {
    for (std::int64_t top = 0; top < raster.height; top += height) {
      for (std::int64_t left = 0; left < raster.width; left += width) {
        std::string block;
        for (std::int64_t y = top; y < top + height && (tiled || y < raster.height); ++y) {
          std::vector<std::uint32_t> row(width * together);
          for (std::int64_t i = 0; i < std::ssize(row); ++i)
            row[i] = raster.at(left + i / together, y, first + i % together);
          block += packed_row(row, raster.bits, big_endian);
        }
        blocks.push_back(value(tag::compression, 1) == 8 ? deflated(block) : block);
      }
    }
  }
  return {tags, blocks};
}

struct TiffStyle {
  bool big_endian = false;
  bool big_tiff = false;
  bool directory_first = false;
};

/// A directory that has the tag `children` takes the next one as its child.
inline std::string tiff_file(const std::vector<TiffDirectory>& directories, TiffStyle style = {}) {
  const std::size_t word = style.big_tiff ? 8 : 4;
  const auto number = [&](std::uint64_t value, std::size_t size) {
    return number_bytes(value, size, style.big_endian);
  };
  std::string out = style.big_endian ? "MM" : "II";
  out += style.big_tiff ? number(43, 2) + number(8, 2) + number(0, 2) : number(42, 2);
  std::size_t link = out.size();
  out += number(0, word);
  for (auto [tags, blocks] : directories) {
    const bool tiled = tags.contains(tag::tile_width);
    auto& offsets = tags[tiled ? tag::tile_offsets : tag::strip_offsets];
    auto& sizes = tags[tiled ? tag::tile_bytes : tag::strip_bytes];
    const std::size_t count_bytes = style.big_tiff ? 8 : 2;
    const std::size_t length = count_bytes + tags.size() * (4 + 2 * word) + word;
    std::size_t start = out.size();
    if (style.directory_first) out.append(length, 0);
    for (const std::string& block : blocks) {
      offsets.push_back(out.size());
      if (sizes.size() < offsets.size()) sizes.push_back(block.size());
      out += block;
    }
    std::string entries = number(tags.size(), count_bytes);
    std::size_t next_link = length - word;
    for (const auto& [key, values] : tags) {
      const bool is_long =
          &values == &offsets || &values == &sizes || key <= tag::height || key == tag::children;
      const std::size_t size = key == tag::description ? 1 : is_long ? 4 : 2;
      std::string data;
      for (const std::uint64_t value : values) data += number(value, size);
      entries += number(key, 2) + number(size == 4 ? 4 : size + 1, 2) + number(values.size(), word);
      if (key == tag::children) next_link = entries.size();
      entries +=
          data.size() > word ? number(out.size(), word) : data + std::string(word - data.size(), 0);
      if (data.size() > word) out += data;
    }
    if (!style.directory_first) start = out.size();
    out.replace(start, length, entries + number(0, word));
    out.replace(link, word, number(start, word));
    link = start + next_link;
  }
  return out;
}

inline std::string png_chunk(const std::string& name, const std::string& data) {
  const std::string body = name + data;
  return number_bytes(data.size(), 4) + body +
         number_bytes(crc32(0, reinterpret_cast<const Bytef*>(body.data()), body.size()), 4);
}

/// `before` and `after` are the chunks round the pixels.
inline std::string png_file(const Raster& raster, int colour_type, bool interlaced = false,
                            const std::string& before = "", const std::string& after = "") {
  struct Pass {
    int left, top, across, down;
  };
  const std::vector<Pass> adam7{{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
  std::string rows;
  for (const Pass pass : interlaced ? adam7 : std::vector<Pass>{{0, 0, 1, 1}}) {
    for (std::int64_t y = pass.top; y < raster.height && pass.left < raster.width; y += pass.down) {
      std::vector<std::uint32_t> row;
      for (std::int64_t x = pass.left; x < raster.width; x += pass.across) {
        for (std::int64_t channel = 0; channel < raster.channels; ++channel)
          row.push_back(raster.at(x, y, channel));
      }
      rows += '\0' + packed_row(row, raster.bits);
    }
  }
  const std::string header = number_bytes(raster.width, 4) + number_bytes(raster.height, 4) +
                             number_bytes(raster.bits, 1) + number_bytes(colour_type, 1) +
                             number_bytes(interlaced ? 1 : 0, 3);
  return "\x89PNG\r\n\x1a\n" + png_chunk("IHDR", header) + before +
         png_chunk("IDAT", deflated(rows)) + after + png_chunk("IEND", "");
}

inline std::string exif_block(std::uint64_t orientation) {
  return "MM" + number_bytes(42, 2) + number_bytes(8, 4) + number_bytes(1, 2) +
         number_bytes(tag::orientation, 2) + number_bytes(3, 2) + number_bytes(1, 4) +
         number_bytes(orientation, 2) + number_bytes(0, 6);
}

}  // namespace pixbench::testing
