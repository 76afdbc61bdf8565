// Writes random images in every ordinary layout, and requires the right pixels from the whole file
// and a refusal of any shorter one.

#include <array>
#include <cmath>
#include <random>

#include "tests/support/decoding.h"
#include "tests/support/property.h"

namespace pixbench::testing {
namespace {

bool any_choice() { return any_from(0, 1) == 1; }

std::int64_t any_one_of(const std::vector<std::int64_t>& values) {
  return values[any_from(0, std::ssize(values) - 1)];
}

/// Floats are multiples of 1/256, so that inverting them is exact.
Raster any_raster(std::int64_t width, std::int64_t height, std::int64_t channels,
                  std::int64_t bits) {
  Raster raster{width, height, channels, bits,
                std::vector<std::uint32_t>(width * height * channels)};
  std::mt19937 random(any_from(0, 1 << 30));
  for (std::uint32_t& sample : raster.samples)
    sample = bits == 32 ? std::bit_cast<std::uint32_t>(random() % 256 / 256.0F)
                        : random() % (1U << bits);
  return raster;
}

/// Returns a raster whose pixel at (x, y) has the samples `pixel(x, y)`.
template <class Pixel>
Raster raster_from(std::int64_t width, std::int64_t height, Pixel pixel) {
  Raster raster{width, height, std::ssize(pixel(0, 0)), 0, {}};
  for (std::int64_t i = 0; i < width * height; ++i) {
    for (const std::uint32_t sample : pixel(i % width, i / width)) raster.samples.push_back(sample);
  }
  return raster;
}

std::vector<std::uint32_t> pixel_at(const Raster& raster, std::int64_t x, std::int64_t y) {
  const auto first = raster.samples.begin() + (y * raster.width + x) * raster.channels;
  return {first, first + raster.channels};
}

/// Follows Exif's description: an optional mirror, and then quarter turns clockwise.
Raster as_displayed(Raster raster, std::int64_t orientation) {
  constexpr std::array mirrored{false, true, false, true, true, false, true, false};
  constexpr std::array turns{0, 0, 2, 2, 3, 1, 1, 3};
  if (mirrored[orientation - 1])
    raster = raster_from(raster.width, raster.height,
                         [&](auto x, auto y) { return pixel_at(raster, raster.width - 1 - x, y); });
  for (int turn = 0; turn < turns[orientation - 1]; ++turn)
    raster = raster_from(raster.height, raster.width, [&](auto x, auto y) {
      return pixel_at(raster, y, raster.height - 1 - x);
    });
  return raster;
}

std::uint32_t widened(std::uint32_t sample, std::int64_t bits) {
  return bits == 1 || bits == 2 || bits == 4 ? sample * 255 / ((1U << bits) - 1) : sample;
}

std::vector<std::uint32_t> palette_entry(std::uint32_t index) {
  return {255 - index, index * 7 % 256, index / 2};
}

Reading require_pixels(const std::string& file, const Raster& expected) {
  Reading read = reading_of(file);
  RC_ASSERT(read.refusal == "");
  RC_ASSERT(read.pixels.width == expected.width);
  RC_ASSERT(read.pixels.channels == expected.channels);
  RC_ASSERT(read.pixels.samples == expected.samples);
  return read;
}

void require_refusal_when_cut(const std::string& file) {
  const std::int64_t size = std::ssize(file);
  for (const std::int64_t kept :
       {size - 1, size - any_from(1, std::min<std::int64_t>(size - 1, 40)), any_from(1, size - 1)})
    RC_ASSERT(reading_of(file.substr(0, kept)).refusal != "");
}

bool has_note(const Reading& read, const std::string& note) {
  return read.notes.find(note) != std::string::npos;
}

Tags any_storage() {
  Tags tags{{tag::planar, {any_choice() ? 1U : 2U}}, {tag::compression, {any_choice() ? 1U : 8U}}};
  if (any_choice()) {
    tags[tag::rows_per_strip].push_back(any_from(1, 40));
  } else {
    for (const std::uint16_t side : {tag::tile_width, tag::tile_height})
      tags[side].push_back(16 * any_from(1, 2));
  }
  return tags;
}

TEST(ImageLayouts, OfTiff) {
  enum : std::uint64_t { white_is_zero, black_is_zero, rgb, palette };
  expect_property(400, [] {
    const TiffStyle style{any_choice(), any_choice(), any_choice()};
    const std::uint64_t model = any_from(white_is_zero, palette);
    const std::int64_t bits = model == palette
                                  ? any_one_of({1, 2, 4, 8})
                                  : any_one_of({1, 2, 4, 6, 8, 8, 10, 12, 14, 16, 16, 32});
    const std::int64_t colours = model == rgb ? 3 : 1;
    const std::int64_t width = any_from(1, 35), height = any_from(1, 35), pages = any_from(1, 3);
    const std::uint64_t orientation = any_from(1, 8);
    const std::uint32_t white = bits == 32 ? std::bit_cast<std::uint32_t>(1.0F) : (1U << bits) - 1;
    // The kinds are 0 for data, 1 for associated alpha and 2 for unassociated alpha.
    std::vector<std::uint64_t> extras(any_from(0, 3));
    for (std::uint64_t& kind : extras) kind = any_from(0, 2);

    std::vector<TiffDirectory> directories;
    std::vector<Raster> rasters;
    std::int64_t overviews = 0, masks = 0;
    for (std::int64_t page = 0; page < pages; ++page) {
      Raster& raster =
          rasters.emplace_back(any_raster(width, height, colours + std::ssize(extras), bits));
      for (std::int64_t i = 0; i < std::ssize(raster.samples); ++i) {
        const std::int64_t extra = i % raster.channels - colours;
        if (extra >= 0 && extras[extra] == 1) raster.samples[i] = white;
      }
      Tags tags = any_storage();
      tags.insert({{tag::photometric, {model}}, {tag::orientation, {orientation}}});
      if (!extras.empty()) tags[tag::extra_samples] = extras;
      for (std::uint32_t i = 0; model == palette && i < 3 * (white + 1); ++i)
        tags[tag::palette].push_back(std::uint64_t{257} *
                                     palette_entry(i % (white + 1))[i / (white + 1)]);
      if (any_from(0, 3) == 0 && ++overviews > 0)
        directories.push_back(tiff_directory(any_raster(3, 2, 1, 8), {{tag::subfile_type, {1}}}));
      directories.push_back(tiff_directory(raster, tags, style.big_endian));
      if (any_from(0, 3) == 0 && ++masks > 0)
        directories.push_back(tiff_directory(any_raster(width, height, 1, 1),
                                             {{tag::subfile_type, {4}}, {tag::photometric, {4}}}));
    }

    const Raster expected = raster_from(width, height, [&](auto x, auto y) {
      std::vector<std::uint32_t> planes;
      for (const Raster& raster : rasters) {
        std::vector<std::uint32_t> stored = pixel_at(raster, x, y);
        if (model == white_is_zero)
          stored[0] = bits == 32 ? std::bit_cast<std::uint32_t>(1 - std::bit_cast<float>(stored[0]))
                                 : white - stored[0];
        if (model == palette)
          std::ranges::copy(palette_entry(stored[0]), std::back_inserter(planes));
        for (std::int64_t i = model == palette ? 1 : 0; i < raster.channels; ++i) {
          if (i < colours || extras[i - colours] == 0)
            planes.push_back(model == palette ? stored[i] : widened(stored[i], bits));
        }
      }
      return planes;
    });
    const std::string file = tiff_file(directories, style);
    const Reading read = require_pixels(file, as_displayed(expected, orientation));
    RC_ASSERT(has_note(read, "alpha dropped") ==
              (std::ranges::count(extras, 0) < std::ssize(extras)));
    RC_ASSERT(has_note(read, "turned upright") == (orientation != 1));
    RC_ASSERT(has_note(read, fmt::format("{} reduced image", overviews)) == (overviews > 0));
    RC_ASSERT(has_note(read, fmt::format("{} mask", masks)) == (masks > 0));
    RC_ASSERT(read.rgb == (model >= rgb));
    require_refusal_when_cut(file);
  });
}

TEST(ImageLayouts, OfTiffInYCbCr) {
  expect_property(300, [] {
    const std::int64_t across = any_one_of({1, 2, 4});
    const std::int64_t down = std::min(across, any_one_of({1, 2, 4}));
    const Raster source = any_raster(any_from(1, 35), any_from(1, 35), 3, 8);
    const std::uint64_t orientation = any_from(1, 8);
    Tags tags = any_storage();
    tags.insert({{tag::photometric, {6}}, {tag::orientation, {orientation}}});
    tags[tag::subsampling] = {static_cast<std::uint64_t>(across), static_cast<std::uint64_t>(down)};
    tags[tag::compression] = {1};
    const bool tiled = tags.contains(tag::tile_width);
    if (!tiled) tags[tag::rows_per_strip][0] *= down;
    if (across > 1) tags[tag::planar] = {1};
    TiffDirectory directory = tiff_directory(source, tags);
    // Subsampled data is a run of units, each with its lumas and then one pair of chromas.
    const std::int64_t width = tiled ? tags[tag::tile_width][0] : source.width;
    const std::int64_t height = tags[tiled ? tag::tile_height : tag::rows_per_strip][0];
    for (std::int64_t index = 0; across > 1 && index < std::ssize(directory.blocks); ++index) {
      const std::int64_t columns = (source.width + width - 1) / width;
      const std::int64_t left = index % columns * width, top = index / columns * height;
      std::vector<std::uint32_t> units;
      for (std::int64_t y = top; y < top + height && (tiled || y < source.height); y += down) {
        for (std::int64_t x = left; x < left + width; x += across) {
          for (std::int64_t i = 0; i < across * down; ++i)
            units.push_back(source.at(x + i % across, y + i / across, 0));
          units.insert(units.end(), {source.at(x, y, 1), source.at(x, y, 2)});
        }
      }
      directory.blocks[index] = packed_row(units, 8);
    }

    const Raster expected = as_displayed(
        raster_from(source.width, source.height,
                    [&](auto x, auto y) {
                      const double luma = source.at(x, y, 0);
                      const double blue =
                          source.at(x / across * across, y / down * down, 1) - 128.0;
                      const double red = source.at(x / across * across, y / down * down, 2) - 128.0;
                      std::vector<std::uint32_t> rgb;
                      for (const double value :
                           {luma + 1.402 * red, luma - 0.344136 * blue - 0.714136 * red,
                            luma + 1.772 * blue})
                        rgb.push_back(std::lround(std::clamp(value, 0.0, 255.0)));
                      return rgb;
                    }),
        orientation);
    const Reading read = reading_of(tiff_file({directory}));
    RC_ASSERT(read.refusal == "");
    RC_ASSERT(read.pixels.width == expected.width);
    RC_ASSERT(std::ranges::equal(read.pixels.samples, expected.samples,
                                 [](int a, int b) { return std::abs(a - b) <= 1; }));
    require_refusal_when_cut(tiff_file({directory}, {.directory_first = true}));
  });
}

TEST(ImageLayouts, OfPng) {
  expect_property(200, [] {
    const int type = any_one_of({0, 2, 3, 4, 6});
    const bool has_palette = type == 3, has_alpha = type >= 4;
    const std::int64_t colours = type == 2 || type == 6 ? 3 : 1;
    const std::int64_t bits = has_palette ? any_one_of({1, 2, 4, 8})
                              : type == 0 ? any_one_of({1, 2, 4, 8, 16})
                                          : any_one_of({8, 16});
    const Raster raster =
        any_raster(any_from(1, 20), any_from(1, 20), colours + (has_alpha ? 1 : 0), bits);
    std::string entries;
    for (std::uint32_t i = 0; has_palette && i < 1U << bits; ++i)
      entries += packed_row(palette_entry(i), 8);
    std::array<std::string, 2> chunks{has_palette ? png_chunk("PLTE", entries) : "", ""};
    const std::int64_t orientation = any_from(1, 8);
    chunks[any_from(0, 1)] += png_chunk("eXIf", exif_block(orientation));

    const Raster expected = raster_from(raster.width, raster.height, [&](auto x, auto y) {
      std::vector<std::uint32_t> pixel = pixel_at(raster, x, y);
      if (has_palette) return palette_entry(pixel[0]);
      pixel.resize(colours);
      pixel[0] = widened(pixel[0], bits);
      return pixel;
    });
    const std::string file = png_file(raster, type, any_choice(), chunks[0], chunks[1]);
    RC_ASSERT(has_note(require_pixels(file, as_displayed(expected, orientation)),
                       "alpha dropped") == has_alpha);
    require_refusal_when_cut(file);
  });
}

TEST(ImageLayouts, OfPnmAndPfm) {
  expect_property(300, [] {
    const auto gap = [] {
      const std::array<std::string, 7> gaps{
          " ", "\n", "\t", "\r\n", "# 12 P5\n", "#\r", "\n# a\n#b\r\n\n"};
      return gaps[any_from(0, 6)] + (any_choice() ? gaps[any_from(0, 6)] : "");
    };
    const Raster raster =
        any_raster(any_from(1, 9), any_from(1, 9), any_one_of({1, 3}), any_one_of({8, 16, 32}));
    const bool is_float = raster.bits == 32, is_text = !is_float && any_choice();
    const bool big_endian = !is_float || any_choice();
    const std::string_view kinds = is_float ? "fF" : is_text ? "23" : "56";
    std::string file = fmt::format("P{}{}", kinds[raster.channels / 2], gap());
    file += std::to_string(raster.width) + gap();
    file += std::to_string(raster.height) + gap();
    file += !is_float ? std::to_string((1 << raster.bits) - 1) : big_endian ? "1.0" : "-1";
    if (is_text) {
      for (const std::uint32_t sample : raster.samples) file += gap() + std::to_string(sample);
      require_pixels(file + (any_choice() ? "\n" : ""), raster);
      RC_ASSERT(reading_of(file.substr(0, file.find_last_not_of("0123456789"))).refusal != "");
      return;
    }
    const Raster expected = is_float ? as_displayed(raster, 4) : raster;
    const std::string samples = packed_row(raster.samples, raster.bits, big_endian);
    for (const char* end : {"\n", " ", "\r\n", "# note\n", "\n# one\n# two\n"})
      RC_ASSERT(require_pixels(fmt::format("{}{}{}", file, end, samples), expected).notes == "");
    require_refusal_when_cut(file + "\n" + samples);
  });
}

TEST(ImageLayouts, WhatIsWrittenReadsBack) {
  expect_property(60, [] {
    const Raster raster =
        any_raster(any_from(1, 20), any_from(1, 20), any_from(1, 5), any_one_of({8, 16, 32}));
    const Image image =
        codecs().read(ScratchFile(tiff_file({tiff_directory(raster)})).path(), 1 << 30).image;
    const ScratchFile written;
    codecs().write_tiff(written.path(), image.view());
    RC_ASSERT(raster_of(codecs().read(written.path(), 1 << 30).image.view()).samples ==
              raster.samples);
  });
}

}  // namespace
}  // namespace pixbench::testing
