#pragma once

#include <cstdint>

#include <pixbench/view.h>

namespace pixbench {

/// Hashes the pixels and their positions, but not the padding. However an image is split into
/// bands, its hash is the sum of their hashes modulo 2^64.
std::uint64_t hash_band(const ConstView& band, std::int64_t first_row = 0);

}  // namespace pixbench
