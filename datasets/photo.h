#pragma once

#include <cstdint>
#include <string_view>

#include "datasets/image_pixels.h"

namespace pixbench {

inline constexpr std::string_view photo_credit =
    "photo: flower.png from the libjxl test data, copyright the JPEG XL Project Authors, "
    "BSD 3-clause licence.";

/// The `photo` dataset's file. Throws `InputError` if it is missing or has other pixels.
const ImageFile& photograph();

/// Types wider than the file's 8 bits get seeded noise below them, as a real sensor would give.
void fill_from_photo(std::uint64_t seed, const View& band, std::int64_t first_row);

}  // namespace pixbench
