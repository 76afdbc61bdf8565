#pragma once

#include <cstdint>

#include "harness/base/descriptor.h"

namespace pixbench {

// These throw `std::system_error`.

/// Makes a file in memory that other processes can map, but not resize.
Descriptor make_shared_memory(std::int64_t bytes);

/// Returns a descriptor whose mappings cannot be made writable.
Descriptor reopen_read_only(int file);

Descriptor duplicate(int file);

}  // namespace pixbench
