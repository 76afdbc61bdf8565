// libtiff's RGBA interface would do all this, but it fails on some sound tiled files.

#include "datasets/formats/tiff_ycbcr.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace pixbench {

TiffYCbCr::TiffYCbCr(const TiffFile& tiff) {
  TIFFGetFieldDefaulted(tiff.handle(), TIFFTAG_YCBCRSUBSAMPLING, &across_, &down_);
  const auto copy_tag = [&](std::uint32_t tag, auto& values) {
    const float* stored = nullptr;
    if (TIFFGetFieldDefaulted(tiff.handle(), tag, &stored) != 1) throw std::bad_alloc();
    std::copy_n(stored, values.size(), values.begin());
    return std::ranges::all_of(values, [](float value) { return std::abs(value) < 65536; });
  };
  if (!copy_tag(TIFFTAG_YCBCRCOEFFICIENTS, coefficients_) ||
      !copy_tag(TIFFTAG_REFERENCEBLACKWHITE, levels_) || coefficients_[1] == 0 ||
      across_ * down_ == 0)
    throw InputError("its YCbCr coefficients, levels or subsampling are not valid");
}

void TiffYCbCr::unpack(const std::uint8_t* block, std::int64_t block_width, const View& out) const {
  // The block is a grid of units. Each holds the lumas of its pixels and then one Cb and one Cr.
  const std::int64_t lumas = std::int64_t{across_} * down_;
  const std::int64_t units_in_row = (block_width + across_ - 1) / across_;
  for (std::int64_t y = 0; y < out.height; ++y) {
    for (std::int64_t x = 0; x < out.width; ++x) {
      const std::uint8_t* unit = block + (y / down_ * units_in_row + x / across_) * (lumas + 2);
      out.at<std::uint8_t>(x, y, 0) = unit[y % down_ * across_ + x % across_];
      out.at<std::uint8_t>(x, y, 1) = unit[lumas];
      out.at<std::uint8_t>(x, y, 2) = unit[lumas + 1];
    }
  }
}

void TiffYCbCr::convert_to_rgb(const View& planes) const {
  // libtiff puts eight tables of 256 entries after its own structure.
  std::vector<TIFFYCbCrToRGB> state(2 + sizeof(std::int32_t) * 8 * 256 / sizeof(TIFFYCbCrToRGB));
  auto coefficients = coefficients_;
  auto levels = levels_;
  TIFFYCbCrToRGBInit(state.data(), coefficients.data(), levels.data());
  for (std::int64_t y = 0; y < planes.height; ++y) {
    for (std::int64_t x = 0; x < planes.width; ++x) {
      const auto at = [&](int plane) -> std::uint8_t& {
        return planes.at<std::uint8_t>(x, y, plane);
      };
      std::array<std::uint32_t, 3> rgb{};
      TIFFYCbCrtoRGB(state.data(), at(0), at(1), at(2), &rgb[0], &rgb[1], &rgb[2]);
      for (int plane = 0; plane < 3; ++plane) at(plane) = rgb[plane];
    }
  }
}

}  // namespace pixbench
