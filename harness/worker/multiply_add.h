#pragma once

#include <cstdint>

namespace pixbench {

/// Multiplies and adds in registers, as fast as an instruction set can. Returns how many f32
/// operations that was.
using MultiplyAdd = double(std::int64_t rounds);

}  // namespace pixbench
