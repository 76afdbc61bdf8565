#pragma once

#include "harness/profile/binary.h"

namespace pixbench {

/// Returns true if two functions differ at most in the addresses that the linker filled in.
bool have_same_instructions(const Symbol& one, const Symbol& other);

}  // namespace pixbench
