#pragma once

#include <cstdint>
#include <string_view>

#include "datasets/image_pixels.h"

namespace pixbench {

inline constexpr std::string_view photo_credit =
    "photo: flower.png from the libjxl test data, copyright the JPEG XL Project Authors, "
    "BSD 3-clause licence.";

/// Returns the `photo` dataset's file. Throws `InputError` if it is missing or its pixels are not
/// the expected ones.
const ImageFile& photograph();

/// The file has 8 bits per sample. Wider types get seeded noise in their low bits, as from a real
/// sensor.
void fill_from_photo(std::uint64_t seed, const View& band, std::int64_t first_row);

}  // namespace pixbench
