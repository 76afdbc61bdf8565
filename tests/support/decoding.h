#pragma once

#include <bit>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <pixbench/error.h>

#include "datasets/codecs.h"
#include "tests/support/image_writers.h"
#include "tests/support/scratch_file.h"

namespace pixbench::testing {

/// What the codecs make of a file.
struct Reading {
  Raster pixels{.samples = {}};
  int white = 0;
  bool rgb = false;
  std::string notes{};
  /// The message, if the file was refused.
  std::string refusal{};
};

inline Raster raster_of(const ConstView& view) {
  Raster raster{view.width, view.height, view.planes, 8 * pixel_bytes(view.type), {}};
  with_sample_type(view.type, [&]<class T>(T) {
    for (std::int64_t i = 0; i < view.shape().pixels(); ++i) {
      const std::int64_t pixel = i / view.planes;
      const T sample = view.at<T>(pixel % view.width, pixel / view.width, i % view.planes);
      if constexpr (std::is_integral_v<T>) {
        raster.samples.push_back(sample);
      } else {
        raster.samples.push_back(std::bit_cast<std::uint32_t>(sample));
      }
    }
  });
  return raster;
}

inline Reading reading_of(const std::string& bytes,
                          std::int64_t room_bytes = std::int64_t{1} << 30) {
  try {
    const Codecs::Decoded decoded = codecs().read(ScratchFile(bytes).path(), room_bytes);
    return {raster_of(decoded.image.view()), decoded.full_scale, decoded.rgb,
            fmt::format("{}", fmt::join(decoded.steps, ", "))};
  } catch (const InputError& error) {
    return {.refusal = error.what()};
  }
}

}  // namespace pixbench::testing
