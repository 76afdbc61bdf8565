#pragma once

#include <cstddef>
#include <cstdint>

#include "harness/cases/case.h"

namespace pixbench {

/// Fills one of a case's inputs, or its rows from `first_row` on, from the port's own values or
/// file, or else from the case's image or dataset. Throws `InputError` if a file cannot be used.
void fill_input(const Case& the_case, std::size_t input, std::uint64_t seed, const View& view,
                std::int64_t first_row);

/// Writes a real value as a pixel. A complex pixel gets it in both parts.
void write_pixel(PixelType type, double value, void* to);

}  // namespace pixbench
