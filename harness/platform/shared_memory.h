#pragma once

#include <cstdint>

#include "harness/base/descriptor.h"

namespace pixbench {

/// Makes a file in memory that other processes can map. Throws `std::system_error`.
Descriptor make_shared_memory(std::int64_t bytes);

}  // namespace pixbench
