#pragma once

// Turns the samples that a file stores into upright grey or RGB planes, alike for all formats.

#include <array>
#include <cstdint>
#include <vector>

#include "datasets/codecs.h"

namespace pixbench {

enum class ColourModel { grey, grey_with_white_at_zero, rgb, palette };

/// The meaning of a channel that follows the colour channels.
enum class ExtraChannel { data, alpha, associated_alpha };

struct SampleFormat {
  /// From 1 to 16 for unsigned integers, or 32 for floats.
  int bits = 8;
  ColourModel model = ColourModel::grey;
  std::vector<ExtraChannel> extras{};
  /// The entries have 16 bits if the indices have more than 8, and otherwise 8.
  std::vector<std::array<std::uint16_t, 3>> palette{};
  bool palette_is_grey = false;
  /// The value of the TIFF and Exif tag, from 1 to 8.
  int orientation = 1;

  [[nodiscard]] int colour_channels() const { return model == ColourModel::rgb ? 3 : 1; }
  [[nodiscard]] std::int64_t channels() const { return colour_channels() + std::ssize(extras); }
  /// The shape that holds each stored channel as a plane.
  [[nodiscard]] Shape stored_shape(std::int64_t width, std::int64_t height) const;
  /// The bits in use after `interpret_samples`.
  [[nodiscard]] int final_bits() const;
  /// The shape that `interpret_samples` returns.
  [[nodiscard]] Shape final_shape(std::int64_t width, std::int64_t height) const;
};

/// Copies one row of interleaved samples to row `y` of every plane of `out`. Samples of 16 or 32
/// bits are in this machine's byte order, and others are packed with the highest bit first.
void unpack_row(const void* packed, int bits, const View& out, std::int64_t y);

/// Records each change in the result's steps. Throws if an index is outside the palette.
Codecs::Decoded interpret_samples(Image stored, const SampleFormat& format);

}  // namespace pixbench
