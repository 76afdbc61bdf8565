#pragma once

#include <cstdint>

#include <pixbench/view.h>

namespace pixbench {

/// Hashes pixels and their places, but no padding. An image's hash is the wrapping sum of its
/// bands' hashes, however it is cut.
std::uint64_t hash_band(const ConstView& band, std::int64_t first_row = 0);

}  // namespace pixbench
